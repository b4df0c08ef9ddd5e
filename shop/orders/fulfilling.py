from uuid import UUID

from django.db import transaction

from .mail import mail_shipment
from .models import Order, Status
from .refusals import WrongState


def fulfil_order(*, order_id: UUID) -> None:
    """Record that a paid order has shipped, and tell the buyer."""
    with transaction.atomic(durable=True):
        # A colleague may be fulfilling or refunding it too: only the winner sends mail.
        won = Order.objects.filter(id=order_id, status=Status.PAID).update(status=Status.FULFILLED)
        order = Order.objects.get(id=order_id)
        if not won:
            raise WrongState(order.current_status, "fulfilled")
        mail_shipment(order)
