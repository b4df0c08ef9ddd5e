"""Each order against its payments, and each payment against the gateway's records."""

import time
from collections.abc import Iterator
from datetime import timedelta
from itertools import batched
from uuid import UUID

from django.db.models import Count, Min, Q, QuerySet, Sum
from django.utils import timezone

from shop.orders.models import Order, PaymentStatus, Status
from shop.payments.gateways import Charge, ChargeState, Gateway, GatewayError, get_gateway
from shop.payments.models import Payment, State
from shop.payments.reconciling import CLOCK_SLACK
from shop.payments.settling import mismatch

SLOWEST_REFUND = timedelta(hours=1)
# A webhook may be on its way, so a few disagreements get a second look.
SECOND_LOOKS, MOST_IN_FLIGHT = 3, 200


def payment_differences(orders: QuerySet[Order]) -> Iterator[str]:
    rows = orders.values_list("id", "status", "payment_status", "total").annotate(
        kept=Sum("payments__amount", filter=Q(payments__state=State.PAID), default=0),
        with_us=Count("payments", filter=Q(payments__state__in=[State.PAID, State.REFUNDING])),
        sent_back=Count("payments", filter=Q(payments__state=State.REFUNDED)),
    )
    quiet = Q(status__in=[Status.HELD, Status.CANCELLED, Status.EXPIRED], payment_status=PaymentStatus.UNPAID)
    for order_id, status, payment_status, total, kept, with_us, sent_back in rows.exclude(
        quiet & Q(with_us=0, sent_back=0)
    ).iterator():
        is_sold = status in {Status.PAID, Status.FULFILLED}
        if kept != (total if is_sold else 0):
            yield f"order {order_id}: it is {status} with a total of {total}, and {kept} was kept for it"
        elif payment_status != (due := _payment_status(is_sold or with_us, status == Status.REFUNDED or sent_back)):
            yield f"order {order_id}: it says {payment_status}, and its payments say {due}"
        elif status == Status.REFUNDED and total and not (with_us or sent_back):
            yield f"order {order_id}: it is refunded, but has no payment"

    owed = Payment.objects.filter(order__in=orders, state=State.REFUNDING)
    for payment in owed.filter(changed_at__lt=timezone.now() - SLOWEST_REFUND):
        yield f"payment {payment.id}: its refund has been owed since {payment.changed_at:%Y-%m-%d %H:%M} UTC"


def gateway_differences(orders: QuerySet[Order]) -> list[str]:
    """Not inside a transaction: it calls the gateway."""
    gateway = get_gateway()
    payments = Payment.objects.filter(order__in=orders, gateway=gateway.name)
    try:
        return list(_compare_all(gateway, payments))
    except GatewayError as error:
        return [f"the money could not be checked against the gateway: {error}"]


def of_other_gateways(orders: QuerySet[Order]) -> int:
    """How many payments `gateway_differences` cannot ask about."""
    return Payment.objects.filter(order__in=orders).exclude(gateway=get_gateway().name).count()


def _payment_status(has_money: bool, sent_back: bool) -> PaymentStatus:
    return PaymentStatus.PAID if has_money else PaymentStatus.REFUNDED if sent_back else PaymentStatus.UNPAID


def _compare_all(gateway: Gateway, payments: QuerySet[Payment]) -> Iterator[str]:
    oldest = payments.aggregate(at=Min("created_at"))["at"]
    if oldest is None:
        return
    unseen = set(payments.exclude(state__in=[State.OPEN, State.CLOSED]).values_list("id", flat=True))
    doubts: dict[UUID, tuple[str, str]] = {}  # The reference, and what is wrong.
    for charges in batched(gateway.charges(since=oldest - CLOCK_SLACK), 500):
        ids = [charge.payment_id for charge in charges]
        unseen -= set(ids)
        ours, known = payments.in_bulk(ids), set(Payment.objects.filter(id__in=ids).values_list("id", flat=True))
        for charge in charges:
            if charge.payment_id not in known and _kept(charge):
                yield f"charge {charge.reference}: the gateway holds {_kept(charge)}, and we have no such payment"
            elif charge.payment_id in ours and (problem := _compare(ours[charge.payment_id], charge)):
                doubts[charge.payment_id] = charge.reference, problem

    for _ in range(SECOND_LOOKS):
        if not 0 < len(doubts) <= MOST_IN_FLIGHT:
            break
        time.sleep(1)
        for payment_id, (reference, _problem) in list(doubts.items()):
            if not _compare(payments.get(id=payment_id), gateway.fetch(reference)):
                del doubts[payment_id]
    yield from (f"payment {payment_id}: {problem}" for payment_id, (_, problem) in doubts.items())
    yield from (f"payment {payment_id}: the gateway has no record of it" for payment_id in unseen)


def _compare(payment: Payment, charge: Charge) -> str | None:
    allowed = {State.PAID: {payment.amount}, State.REFUNDING: {payment.amount, 0}}.get(State(payment.state), {0})
    took_money = payment.state not in {State.OPEN, State.CLOSED}
    if _kept(charge) not in allowed or took_money != (charge.state == ChargeState.PAID):
        return f"we say {payment.state}, and the gateway says {charge.state} with {_kept(charge)} kept"
    return mismatch(payment, charge)


def _kept(charge: Charge) -> int:
    return charge.amount - charge.refunded if charge.state == ChargeState.PAID else 0
