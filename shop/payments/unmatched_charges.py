"""Money for which the database has no payment, as after a restore from a backup that is older than the charge."""

from collections.abc import Iterator
from datetime import datetime
from itertools import batched

from .gateways import Charge, get_gateway
from .models import Payment
from .reconciling import CLOCK_SLACK


def unmatched_charges(*, since: datetime) -> Iterator[Charge]:
    for charges in batched(get_gateway().charges(since=since - CLOCK_SLACK), 100):
        known = Payment.objects.in_bulk([charge.payment_id for charge in charges])
        for charge in charges:
            if charge.payment_id not in known and charge.kept and not charge.from_elsewhere:
                yield charge


def refund_unmatched(charge: Charge) -> None:
    get_gateway().refund(charge.reference, key=f"refund:{charge.payment_id}")
