"""Each order against its payments and refunds, and each payment against the gateway's records."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import batched
from uuid import UUID

from django.db.models import Count, F, Min, Q, QuerySet, Sum
from django.utils import timezone

from shop.catalog.money import format_money
from shop.orders.models import Dispute, Order, PaymentStatus, Status
from shop.orders.worth import Worth
from shop.payments.books import HOLDS_MONEY, SOLD, state_of
from shop.payments.gateways import Charge, ChargeState, Gateway, GatewayError, get_gateway
from shop.payments.models import UNPAID, Payment, Refund, RefundState, State
from shop.payments.reconciling import CLOCK_SLACK
from shop.payments.settling import is_a_strangers, mismatch

SLOWEST_REFUND = timedelta(hours=1)
# A webhook may be on its way, so a few disagreements get a second look.
SECOND_LOOKS, MOST_IN_FLIGHT = 3, 200


def payment_differences(orders: QuerySet[Order]) -> Iterator[str]:
    # Nearly all orders were never paid, or were paid once and in full. SQL passes those, and the rest are read.
    took_money = Q(payments__state__in=[state for state in State if state not in UNPAID])
    counted = orders.values("id").annotate(
        took=Count("payments", filter=took_money),
        kept=Sum("payments__amount", filter=Q(payments__state=State.PAID, payments__dispute=""), default=0),
    )
    never_paid = Q(status__in=[Status.HELD, Status.CANCELLED, Status.EXPIRED], payment_status=PaymentStatus.UNPAID)
    plainly_paid = Q(status__in=SOLD, payment_status=PaymentStatus.PAID, took=1, kept=F("total"))
    untouched = Q(refunded=0, refunded_tax=0, charged_back=0, dispute="")
    odd = counted.exclude(untouched & (never_paid & Q(took=0) | plainly_paid)).values_list("id", flat=True)
    refunds = Refund.objects.filter(order__in=orders)
    for ids in batched(sorted({*odd, *refunds.values_list("order", flat=True)}), 500):
        for order in Order.objects.filter(id__in=ids).prefetch_related("lines", "refunds", "payments__refunds"):
            if problem := _problem_with_money(order) or _problem_with_refunds(order):
                yield f"order {order.id}: {problem}"

    for refund in refunds.filter(state=RefundState.OWED, created_at__lt=timezone.now() - SLOWEST_REFUND):
        yield f"payment {refund.payment_id}: its refund has been owed since {refund.created_at:%Y-%m-%d %H:%M} UTC"


def gateway_differences(orders: QuerySet[Order]) -> list[str]:
    """Not inside a transaction: it calls the gateway."""
    gateway = get_gateway()
    payments = Payment.objects.known_to(gateway).filter(order__in=orders).prefetch_related("refunds")
    try:
        return list(_compare_all(gateway, payments))
    except GatewayError as error:
        return [f"the money could not be checked against the gateway: {error}"]


def notes(orders: QuerySet[Order]) -> Iterator[str]:
    """What adds up, but should be known."""
    gateway, payments = get_gateway(), Payment.objects.filter(order__in=orders)
    paid = payments.filter(gateway=gateway.name).exclude(state__in=UNPAID)
    unseen = paid.filter(is_test=False) if gateway.is_test else paid.none()
    counts = {
        "Payments of another gateway, not compared with it": payments.exclude(gateway=gateway.name),
        "Test payments, in which no money moved": paid.filter(is_test=True),
        "Real payments, not compared while the key is a test key": unseen,
        "Refunds that failed": Refund.objects.filter(order__in=orders, state=RefundState.FAILED),
        "Open disputes": payments.filter(dispute=Dispute.OPEN),
    }
    yield from (f"{name}: {count}" for name, rows in counts.items() if (count := rows.count()))
    for currency, lost in payments.filter(charged_back__gt=0).values_list("currency").annotate(Sum("charged_back")):
        yield f"Lost in disputes: {format_money(lost, currency)}"


def _problem_with_money(order: Order) -> str | None:
    payments = [payment for payment in order.payments.all() if payment.state not in UNPAID]
    own = [payment for payment in payments if payment.paid_the_order]
    was_sold = order.status in {*SOLD, Status.REFUNDED}
    if (paid := sum(payment.amount for payment in own)) != (order.total if was_sold else 0):
        return f"it is {order.status} with a total of {order.total}, and {paid} was paid for it"
    for payment in payments:
        if payment.state != (state := state_of(payment, order)):
            return f"its payment {payment.id} says {payment.state}, and its refunds say {state}"
        if payment.state == State.REFUND_FAILED and not (payment.refunded(RefundState.FAILED) or payment.dispute):
            return f"its payment {payment.id} is neither kept for it nor on its way back"

    made = [refund for refund in order.refunds.all() if refund.is_of_order and refund.state == RefundState.MADE]
    recount = {
        "refunded": sum(refund.amount for refund in made),
        "refunded_tax": sum(refund.tax for refund in made),
        "charged_back": sum(payment.charged_back for payment in own),
        "dispute": "".join(payment.dispute for payment in own),
        "payment_status": _payment_status(order, payments),
    }
    for name, value in recount.items():
        if getattr(order, name) != value:
            return f"it says {getattr(order, name) or 'nothing'} for {name}, and its payments say {value or 'nothing'}"
    return None


def _payment_status(order: Order, payments: list[Payment]) -> PaymentStatus:
    if any(payment.state in HOLDS_MONEY for payment in payments) or (order.status in SOLD and not order.total):
        return PaymentStatus.PAID
    return PaymentStatus.REFUNDED if payments or order.status == Status.REFUNDED else PaymentStatus.UNPAID


def _problem_with_refunds(order: Order) -> str | None:
    gone = sum((refund.worth for refund in order.refunds.all() if refund.is_of_order), Worth())
    for name, whole in {"amount": order.total, "tax": order.tax, "discount": order.discount}.items():
        if getattr(gone, name) > whole:
            return f"its refunds come to {getattr(gone, name)} in {name}, and it has only {whole}"
    if Counter(gone.units) - Counter({line.id: line.quantity for line in order.lines.all()}):
        return "more units were refunded than it has"
    return None


def _compare_all(gateway: Gateway, payments: QuerySet[Payment]) -> Iterator[str]:
    oldest = payments.aggregate(at=Min("created_at"))["at"]
    if oldest is None:
        return
    unseen = set(payments.exclude(state__in=UNPAID).values_list("id", flat=True))
    doubts: dict[UUID, tuple[str, str]] = {}  # The reference, and what is wrong.
    for charges in batched(gateway.charges(since=oldest - CLOCK_SLACK), 500):
        ids = [charge.payment_id for charge in charges]
        ours, known = payments.in_bulk(ids), set(Payment.objects.filter(id__in=ids).values_list("id", flat=True))
        for charge in charges:
            if is_a_strangers(charge, ours.get(charge.payment_id)):
                continue
            unseen.discard(charge.payment_id)
            if charge.payment_id not in known and charge.kept:
                yield f"charge {charge.reference}: the gateway holds {charge.kept}, and we have no such payment"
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
    made = payment.refunded(RefundState.MADE)
    refunds_fit = made <= charge.refunded <= made + payment.refunded(RefundState.OWED)
    if not refunds_fit or (payment.state not in UNPAID) != (charge.state == ChargeState.PAID):
        ours = f"{payment.state} with {made} refunded" if made else payment.state
        return f"we say {ours}, and the gateway says {charge.state} with {charge.kept} kept"
    if charge.dispute and (charge.dispute.state, charge.charged_back) != (payment.dispute, payment.charged_back):
        return f"the gateway has a dispute that is {charge.dispute.state}, and we say {payment.dispute or 'none'}"
    return mismatch(payment, charge)
