"""Money goes back in two steps: we commit that we owe it, and a worker then asks the gateway until it answers."""

from django.db import transaction

from shop.infra import outbox
from shop.orders.models import Order
from shop.orders.steps import lock_order
from shop.orders.worth import Worth, worth_of_rest

from . import books
from .gateways import Gateway, GatewayError, RefundRefused, get_gateway
from .models import Payment, Refund, RefundReason, RefundState, State


def owe(order: Order, refund: Refund) -> None:
    """While the order is locked."""
    if refund.amount:
        books.balance(order)
        outbox.enqueue(make_refund, key=refund.gateway_key, refund_id=str(refund.id))
    else:
        books.record_made(order, refund)


def send_back(order: Order, payment: Payment, reason: RefundReason) -> None:
    """For money that cannot pay the order, which is locked."""
    payment.refund_reason = reason
    payment.become(State.REFUNDING)
    owe(order, books.add_refund(order, payment, Worth(payment.amount)))


@outbox.handler
def make_refund(message: outbox.Message, *, refund_id: str) -> None:
    refund, gateway = Refund.objects.get(id=refund_id), get_gateway()
    if refund.state != RefundState.OWED or refund.payment is None:
        return
    payment, refusal, charge = refund.payment, None, None
    try:
        _ask(gateway, payment, refund)
    except RefundRefused as error:
        refusal, charge = error, gateway.fetch(payment.reference)  # The cause may be a dispute that is news to us.

    with transaction.atomic(durable=True):
        order = lock_order(refund.order_id)
        payment.refresh_from_db()
        if charge:
            books.follow(order, payment, charge)
        refund.refresh_from_db()
        if refund.state != RefundState.OWED:  # The gateway's own news may have been quicker.
            return
        if charge:
            books.record_failed(order, refund, failure=str(refusal))
            books.follow(order, payment, charge)  # A refund from the dashboard may have passed for this one.
        else:
            books.record_made(order, refund)


@outbox.handler
def send_refund(message: outbox.Message, *, payment_id: str) -> None:
    """Stored messages of 0.1.0 name a payment, all of which is owed."""
    payment = Payment.objects.get(id=payment_id)
    with transaction.atomic(durable=True):
        order = lock_order(payment.order_id)
        if not payment.refunds.exists():
            whole = worth_of_rest(order, order.lines.all(), before=Worth())
            worth = whole if payment.paid_the_order else Worth(payment.amount)
            books.add_refund(order, payment, worth, restock=payment.paid_the_order and order.restocked)
    if payment.refunds.filter(id=payment_id).exists():
        make_refund(message, refund_id=payment_id)


def _ask(gateway: Gateway, payment: Payment, refund: Refund) -> None:
    if payment.gateway != gateway.name:
        raise GatewayError(f"{payment} was made with {payment.gateway}, and the shop now uses {gateway.name}.")
    if payment.is_test and not gateway.is_test:
        return  # The shop has gone live since, and there was never any money.
    if gateway.is_test and not payment.is_test:
        raise GatewayError(f"{payment} was real money, and the shop now uses a test key.")
    if payment.refunded(RefundState.MADE) + refund.amount == payment.amount:
        gateway.refund(payment.reference, key=refund.gateway_key)
    else:
        gateway.refund_part(payment.reference, amount=refund.amount, key=refund.gateway_key)
