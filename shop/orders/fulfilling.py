from collections.abc import Callable
from uuid import UUID

from django.db import transaction

from .mail import mail_shipment
from .models import Order, Status
from .refusals import WrongState


def fulfil_order(*, order_id: UUID, record: Callable[[], object] = lambda: None) -> None:
    """Mark a paid order as shipped, and tell the buyer. `record` notes who did it, in the same commit."""
    with transaction.atomic(durable=True):
        # A colleague may be fulfilling or refunding it too: only the winner sends mail.
        won = Order.objects.filter(id=order_id, status=Status.PAID).update(status=Status.FULFILLED)
        order = Order.objects.get(id=order_id)
        if not won:
            raise WrongState(order.current_status, "fulfilled")
        record()
        mail_shipment(order)
