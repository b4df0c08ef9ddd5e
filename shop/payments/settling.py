"""Bring a payment and its order in line with what the gateway says.

Webhooks, reconciliation and the returning buyer all end here. States only move forward, so old news changes nothing.
"""

import logging

from django.db import transaction

from shop.orders.models import Order, Status
from shop.orders.steps import CannotBePaid, lapse_holds, lock_order, pay_order

from .gateways import Charge, ChargeState
from .models import Payment, RefundReason, State, WebhookEvent
from .refunding import owe_refund, record_refund

log = logging.getLogger(__name__)

UNPAID = {State.OPEN, State.CLOSED}


class WrongCharge(Exception):
    """The gateway's record disagrees with ours on what was to be paid."""


def settle(charge: Charge, *, event_id: str = "") -> None:
    payment = Payment.objects.select_related("order").filter(id=charge.payment_id).first()
    if payment is None:
        log.warning("unknown_payment", extra={"payment": charge.payment_id})
        return
    if problem := mismatch(payment, charge):
        log.error("wrong_charge", extra={"payment": payment.id, "problem": problem})
        raise WrongCharge(problem)
    if next_state(payment, charge) == State.PAID and payment.order.status == Status.EXPIRED:
        # Late money should not lose to holds that have lapsed too.
        lapse_holds(Order.objects.filter(sale_id=payment.order.sale_id))

    with transaction.atomic(durable=True):
        order = lock_order(payment.order_id)
        payment.refresh_from_db()
        if event_id and not _is_first_delivery(payment, event_id):
            return
        payment.reference = payment.reference or charge.reference
        match next_state(payment, charge):
            case State.PAID:
                _take_money(order, payment)
            case State.REFUNDED:
                record_refund(order, payment)
            case State.CLOSED:
                payment.become(State.CLOSED)


def next_state(payment: Payment, charge: Charge) -> State | None:
    """None if the charge tells us nothing new."""
    if charge.state == ChargeState.PAID and charge.refunded >= charge.amount:
        return None if payment.state == State.REFUNDED else State.REFUNDED
    if charge.state == ChargeState.PAID and payment.state in UNPAID:
        return State.PAID
    if charge.state == ChargeState.EXPIRED and payment.state == State.OPEN:
        return State.CLOSED
    return None


def mismatch(payment: Payment, charge: Charge) -> str | None:
    if (charge.amount, charge.currency) != (payment.amount, payment.currency):
        return f"the gateway has {charge.amount} {charge.currency}, and we have {payment.amount} {payment.currency}"
    # Ours is empty until `start` has returned, and theirs in an event that does not name the page.
    if payment.reference and charge.reference and charge.reference != payment.reference:
        return f"the gateway calls it {charge.reference}, and we call it {payment.reference}"
    return None


def _is_first_delivery(payment: Payment, event_id: str) -> bool:
    events = WebhookEvent.objects
    return events.get_or_create(gateway=payment.gateway, event_id=event_id, defaults={"payment": payment})[1]


def _take_money(order: Order, payment: Payment) -> None:
    if order.status in {Status.PAID, Status.FULFILLED}:
        owe_refund(payment, RefundReason.PAID_TWICE)
        return
    try:
        with transaction.atomic():
            payment.become(State.PAID)
            pay_order(order)
    except CannotBePaid:
        owe_refund(payment, RefundReason.TOO_LATE)
