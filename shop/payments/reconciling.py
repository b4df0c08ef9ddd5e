"""Find the money whose webhook never came."""

import logging
from datetime import datetime, timedelta
from itertools import batched

from django.db import OperationalError
from django.db.models import Min, Q
from django.utils import timezone

from .gateways import get_gateway
from .models import Payment, State
from .settling import WrongCharge, next_state, settle

log = logging.getLogger(__name__)

WATCH_CLOSED_FOR = timedelta(minutes=10)
CLOCK_SLACK = timedelta(minutes=5)  # Between the gateway and us.


def reconcile_unpaid() -> None:
    """Calls the gateway only if some payment may yet be paid."""
    lately_closed = Q(state=State.CLOSED, changed_at__gt=timezone.now() - WATCH_CLOSED_FOR)
    unpaid = Payment.objects.filter(Q(state=State.OPEN) | lately_closed)
    if oldest := unpaid.aggregate(at=Min("created_at"))["at"]:
        reconcile(since=oldest)


def reconcile(*, since: datetime) -> None:
    # One list call covers a hundred payments. Asking after each would soon meet the gateway's rate limit.
    for charges in batched(get_gateway().charges(since=since - CLOCK_SLACK), 100):
        payments = Payment.objects.in_bulk([charge.payment_id for charge in charges])
        for charge in charges:
            if charge.payment_id in payments and next_state(payments[charge.payment_id], charge):
                try:
                    settle(charge)
                except (WrongCharge, OperationalError) as error:  # One locked order must not hold up the rest.
                    log.warning("not_reconciled", extra={"payment": charge.payment_id, "error": error})
