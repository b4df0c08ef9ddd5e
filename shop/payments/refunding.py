"""Money goes back in two steps: we commit that we owe it, and a worker then asks the gateway until it agrees."""

from collections.abc import Callable
from uuid import UUID

from django.db import transaction

from shop.infra import outbox
from shop.inventory.moving import move_units
from shop.orders.mail import mail_refund
from shop.orders.models import Order, PaymentStatus, Status, units_of
from shop.orders.refusals import WrongState
from shop.orders.steps import lock_order

from .gateways import GatewayError, get_gateway
from .models import Payment, RefundReason, State


def refund_order(*, order_id: UUID, restock: bool, record: Callable[[], object] = lambda: None) -> None:
    """Refund a paid or fulfilled order in full. With `restock`, its units go back on sale.

    `record` notes who did it, in the same commit.
    """
    with transaction.atomic(durable=True):
        order = lock_order(order_id)
        if order.status not in {Status.PAID, Status.FULFILLED}:
            raise WrongState(order.current_status, "refunded")
        Order.objects.filter(id=order_id).update(status=Status.REFUNDED, restocked=restock)
        record()
        if payment := order.payments.filter(state=State.PAID).first():
            owe_refund(payment, RefundReason.STAFF)
        else:  # It was free.
            Order.objects.filter(id=order_id).update(payment_status=PaymentStatus.REFUNDED)
        if restock:
            move_units(units_of([order_id]), source="sold", target="available")


def owe_refund(payment: Payment, reason: RefundReason) -> None:
    """While its order is locked."""
    payment.refund_reason = reason
    payment.become(State.REFUNDING)
    Order.objects.filter(id=payment.order_id).update(payment_status=PaymentStatus.PAID)
    outbox.enqueue(send_refund, key=f"refund:{payment.id}", payment_id=str(payment.id))


@outbox.handler
def send_refund(message: outbox.Message, *, payment_id: str) -> None:
    payment, gateway = Payment.objects.get(id=payment_id), get_gateway()
    if payment.gateway != gateway.name:
        raise GatewayError(f"{payment} was made with {payment.gateway}, and the shop now uses {gateway.name}.")
    gateway.refund(payment.reference, key=message.key)
    with transaction.atomic(durable=True):
        order = lock_order(payment.order_id)
        payment.refresh_from_db()
        if payment.state != State.REFUNDED:  # The gateway's webhook may have been quicker.
            record_refund(order, payment)


def record_refund(order: Order, payment: Payment) -> None:
    """The money has gone back, at our request or from the gateway's own dashboard. The order is locked."""
    if payment.state == State.PAID:
        order.status = Status.REFUNDED
    payment.become(State.REFUNDED)
    still_has_money = order.payments.filter(state__in=[State.PAID, State.REFUNDING]).exists()
    order.payment_status = PaymentStatus.PAID if still_has_money else PaymentStatus.REFUNDED
    order.save(update_fields=["status", "payment_status"])

    reason = RefundReason(payment.refund_reason or RefundReason.STAFF).label
    mail_refund(order, key=f"refunded:{payment.id}", reason=reason, amount=payment.amount)
