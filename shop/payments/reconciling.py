"""Find the money whose webhook never came."""

import logging
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import batched
from math import ceil

from django.db import OperationalError
from django.db.models import Count, Q
from django.db.models.functions import TruncMinute
from django.utils import timezone

from shop.orders.models import Dispute

from .gateways import Charge, Gateway, GatewayError, GatewayUnavailable, get_gateway
from .models import Payment, State
from .settling import WrongCharge, brings_news, settle

log = logging.getLogger(__name__)

WATCH_CLOSELY_FOR = timedelta(minutes=10)
DOUBT_LASTS = timedelta(days=1)  # From then on, the daily look at the past week has it.
CLOCK_SLACK = timedelta(minutes=5)  # Between the gateway and us.
LISTED_IN_A_CALL = 100


def reconcile_unpaid() -> None:
    """Ask about the payments that may yet be paid, in as few calls as we can."""
    gateway, now = get_gateway(), timezone.now()
    watched = (
        Q(state=State.OPEN)
        | Q(state=State.CLOSED, changed_at__gt=now - WATCH_CLOSELY_FOR)
        | Q(state=State.CLOSED, changed_at__gt=now - DOUBT_LASTS, in_doubt=True)
    )
    unpaid = Payment.objects.known_to(gateway).filter(watched).defer("lines", "url").order_by("created_at")
    if not (due := [payment for payment in unpaid if _is_due(payment, now)]):
        return
    fetched = _how_many_to_fetch(due)
    if listed := due[fetched:]:
        reconcile(since=listed[0].created_at)
    _fetch_each(gateway, due[:fetched])
    old = [payment.id for payment in due if now - payment.changed_at >= WATCH_CLOSELY_FOR]
    Payment.objects.filter(id__in=old).update(asked_at=now)


def reconcile_disputes() -> None:
    """A dispute lasts for months, so the past week's charges would miss its end."""
    gateway = get_gateway()
    _fetch_each(gateway, Payment.objects.known_to(gateway).filter(dispute=Dispute.OPEN))


def reconcile(*, since: datetime) -> None:
    for charges in batched(get_gateway().charges(since=since - CLOCK_SLACK), LISTED_IN_A_CALL):
        _apply(charges)


def _is_due(payment: Payment, now: datetime) -> bool:
    """Most buyers pay at once. A page that lies unused is asked about after each further tenth of that time."""
    unused_for = now - payment.changed_at
    if not payment.reference:  # No buyer has been sent to it, unless our record of that was lost.
        return payment.state == State.OPEN and unused_for < WATCH_CLOSELY_FOR
    return unused_for < WATCH_CLOSELY_FOR or not payment.asked_at or now - payment.asked_at >= unused_for / 10


def _how_many_to_fetch(due: list[Payment]) -> int:
    """Of the oldest, with a call for each. The others are listed, together with all that has been paid since."""
    start = due[0].created_at - CLOCK_SLACK
    # The first two conditions are for the index.
    since = Payment.objects.filter(state__in=State.values, changed_at__gte=start, created_at__gte=start)
    by_minute = sorted(since.values_list(TruncMinute("created_at", tzinfo=UTC)).annotate(Count("id")))
    to_list, calls = sum(count for _, count in by_minute), []
    for fetched, payment in enumerate(due):
        while by_minute and by_minute[0][0] + timedelta(minutes=1) < payment.created_at - CLOCK_SLACK:
            to_list -= by_minute.pop(0)[1]
        calls.append(fetched + ceil(to_list / LISTED_IN_A_CALL))
        if not payment.reference:  # Only a list can find it.
            return calls.index(min(calls))
    return len(due) if len(due) <= min(calls) else calls.index(min(calls))


def _fetch_each(gateway: Gateway, payments: Iterable[Payment]) -> None:
    for payment in payments:
        try:
            _apply([gateway.fetch(payment.reference)])
        except GatewayUnavailable:
            raise
        except GatewayError as error:
            log.warning("not_reconciled", extra={"payment": payment.id, "error": error})


def _apply(charges: Sequence[Charge]) -> None:
    payments = Payment.objects.prefetch_related("refunds").in_bulk([charge.payment_id for charge in charges])
    for charge in charges:
        if charge.payment_id in payments and brings_news(payments[charge.payment_id], charge):
            try:
                settle(charge)
            except (WrongCharge, OperationalError) as error:  # One locked order must not hold up the rest.
                log.warning("not_reconciled", extra={"payment": charge.payment_id, "error": error})
