"""Bring a payment and its order in line with what the gateway says.

Webhooks, reconciliation and the returning buyer all end here. Old news changes nothing.
"""

import logging
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from shop.infra import outbox
from shop.infra.compiled import compiled
from shop.orders.models import Order, Status
from shop.orders.steps import CannotBePaid, lapse_holds, lock_order, pay_order
from shop.pricing.discounts import keep_code

from . import books
from .gateways import Charge, ChargeState, Event, Notice, get_gateway
from .models import UNPAID, Payment, Refund, RefundReason, RefundState, State, WebhookEvent
from .sending_back import send_back

log = logging.getLogger(__name__)


class WrongCharge(Exception):
    """The gateway's record disagrees with ours on what was to be paid."""


def receive(news: Event | Notice) -> None:
    """Apply a webhook, and leave to a worker whatever needs a call to the gateway."""
    if isinstance(news, Notice):
        outbox.enqueue(follow_notice, key=f"notice:{news.id}", subject=news.subject)
        return
    charge = news.charge
    settle(charge, event_id=news.id)
    # Once a refund has failed, a bare sum may be from before that or after.
    if charge.refunded and Refund.objects.filter(payment=charge.payment_id, state=RefundState.FAILED).exists():
        outbox.enqueue(check_payment, key=f"check:{news.id}", payment_id=str(charge.payment_id))


@outbox.handler
def follow_notice(message: outbox.Message, *, subject: str) -> None:
    if charge := get_gateway().look_up(subject):
        settle(charge)


@outbox.handler
def check_payment(message: outbox.Message, *, payment_id: str) -> None:
    settle(get_gateway().fetch(Payment.objects.get(id=payment_id).reference))


def settle(charge: Charge, *, event_id: str = "") -> None:
    payment = next(iter(_with_order(payment_id=charge.payment_id)), None)
    if is_a_strangers(charge, payment):
        return
    if payment is None:
        log.warning("unknown_payment", extra={"payment": charge.payment_id})
        return
    if problem := mismatch(payment, charge):
        log.error("wrong_charge", extra={"payment": payment.id, "problem": problem})
        raise WrongCharge(problem)
    if charge.state == ChargeState.PAID and payment.state in UNPAID and payment.order.status == Status.EXPIRED:
        # Late money should not lose to holds that have lapsed too.
        lapse_holds(Order.objects.filter(sale_id=payment.order.sale_id))

    with transaction.atomic(durable=True):
        order = lock_order(payment.order_id)
        payment.refresh_from_db()
        if event_id and not _is_first_delivery(payment, event_id):
            return
        payment.reference = payment.reference or charge.reference
        if _ends_doubt(payment, charge):
            Payment.objects.filter(id=payment.id).update(in_doubt=False)
        if charge.state == ChargeState.EXPIRED and payment.state == State.OPEN:
            payment.become(State.CLOSED)
        elif charge.state == ChargeState.PAID:
            if payment.state in UNPAID:
                _take_money(order, payment, charge)
            if books.has_news(payment, charge):
                books.follow(lock_order(order.id), payment, charge)  # Read again, since it may just have been paid.


@compiled(Payment, "order")
def _with_order(*, payment_id: UUID) -> QuerySet[Payment]:
    return Payment.objects.filter(id=payment_id)


def brings_news(payment: Payment, charge: Charge) -> bool:
    if charge.state == ChargeState.PAID:
        return payment.state in UNPAID or books.has_news(payment, charge)
    return _ends_doubt(payment, charge) or (charge.state == ChargeState.EXPIRED and payment.state == State.OPEN)


def is_a_strangers(charge: Charge, payment: Payment | None) -> bool:
    """A copy of this shop's database knows its payments, but gives them pages of its own."""
    return charge.from_elsewhere and (payment is None or charge.reference not in {"", payment.reference})


def mismatch(payment: Payment, charge: Charge) -> str | None:
    if (charge.amount, charge.currency) != (payment.amount, payment.currency):
        return f"the gateway has {charge.amount} {charge.currency}, and we have {payment.amount} {payment.currency}"
    # Ours is empty until `start` has returned, and theirs in an event that does not name the page.
    if payment.reference and charge.reference and charge.reference != payment.reference:
        return f"the gateway calls it {charge.reference}, and we call it {payment.reference}"
    return None


def _ends_doubt(payment: Payment, charge: Charge) -> bool:
    return payment.in_doubt and charge.state != ChargeState.OPEN


def _is_first_delivery(payment: Payment, event_id: str) -> bool:
    events = WebhookEvent.objects
    return events.get_or_create(gateway=payment.gateway, event_id=event_id, defaults={"payment": payment})[1]


def _take_money(order: Order, payment: Payment, charge: Charge) -> None:
    if not charge.kept:
        payment.refund_reason = RefundReason.UNUSED
        payment.become(State.REFUNDED)
    elif not _pays_in_full(payment, order):
        send_back(order, payment, RefundReason.WRONG_TOTAL)
    elif order.status in books.SOLD:
        send_back(order, payment, RefundReason.PAID_TWICE)
    else:
        try:
            with transaction.atomic():
                payment.become(State.PAID)
                if payment.is_test:
                    order.is_test = True
                    order.save(update_fields=["is_test"])
                keep_code(order)
                pay_order(order)
        except CannotBePaid:
            order.refresh_from_db()
            send_back(order, payment, RefundReason.TOO_LATE)


def _pays_in_full(payment: Payment, order: Order) -> bool:
    return (payment.amount, payment.currency) == (order.total, order.currency)
