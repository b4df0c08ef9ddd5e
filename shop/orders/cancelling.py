from uuid import UUID

from django.db import transaction

from shop.inventory.moving import move_units

from .finding import find_order
from .models import Order, Status, units_of
from .refusals import WrongState


def cancel_order(*, order_id: UUID, customer_id: int) -> Order:
    """Give a held order's units back. Cancelling it again changes nothing."""
    with transaction.atomic(durable=True):
        # A webhook or the sweeper may be ending this hold too: only the winner moves stock.
        if Order.objects.still_held().filter(id=order_id, customer_id=customer_id).update(status=Status.CANCELLED):
            move_units(units_of([order_id]), source="held", target="available")

    order = find_order(order_id=order_id, customer_id=customer_id)
    if order.status != Status.CANCELLED:
        raise WrongState(order.current_status, "cancelled")
    return order
