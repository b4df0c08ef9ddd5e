"""Close the gateway's page once its hold has ended or its total has changed. It would otherwise outlive them."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from shop.infra import outbox
from shop.orders.models import Status
from shop.orders.steps import lock_order

from .gateways import get_gateway
from .models import Payment, State
from .settling import settle

BATCH = 500


def close_ended_payments() -> int:
    """One batch. Returns how many there were."""
    ended = ~Q(order__status=Status.HELD) | Q(order__expires_at__lte=timezone.now())
    payments = list(Payment.objects.filter(ended, state=State.OPEN)[:BATCH])
    for payment in payments:
        with transaction.atomic(durable=True):
            lock_order(payment.order_id)
            payment.refresh_from_db()
            if payment.state == State.OPEN:
                close(payment)
    return len(payments)


def close(payment: Payment) -> None:
    """While its order is locked."""
    payment.become(State.CLOSED)
    outbox.enqueue(close_page, key=f"close:{payment.id}", payment_id=str(payment.id))


@outbox.handler
def close_page(message: outbox.Message, *, payment_id: str) -> None:
    payment, gateway = Payment.objects.get(id=payment_id), get_gateway()
    # With no reference, the gateway's answer has not reached us, and no buyer will be sent to the page.
    if payment.reference and payment.is_known_to(gateway):
        settle(gateway.expire(payment.reference))
