"""An order is with the warehouse once its address has been given out to be packed. The address is then fixed.

Mark first and read the address afterwards: a correction locks the order too, so it is either seen or refused.
"""

from collections.abc import Callable
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from shop.accounts.models import User
from shop.orders.models import Order, Status
from shop.orders.steps import TO_SHIP

from .models import Batch

LARGEST_BATCH = 10_000
UNSENT = TO_SHIP & Q(sent_to_warehouse_at=None)


def send_batch(orders: QuerySet[Order], *, by: User) -> Batch | None:
    """The oldest of these that wait to be sent. None if there are none, as after a double tap."""
    with transaction.atomic(durable=True):
        # A colleague's batch is waited for, and its orders then drop out: none is packed twice.
        waiting = orders.filter(UNSENT).order_by("paid_at", "id").select_for_update(no_key=True, of=["self"])
        ids = list(waiting.values_list("id", flat=True)[:LARGEST_BATCH])
        if not ids:
            return None
        now = timezone.now()
        Order.objects.filter(id__in=ids).update(sent_to_warehouse_at=now)
        return Batch.objects.create(sent_at=now, sent_by=by, size=len(ids))


def hand_over(order_id: UUID, *, record: Callable[[], object] = lambda: None) -> bool:
    """False if it is with the warehouse already, or is not to be shipped."""
    with transaction.atomic():
        if won := Order.objects.filter(UNSENT, id=order_id).update(sent_to_warehouse_at=timezone.now()):
            record()
    return bool(won)


def take_back(order_id: UUID, *, record: Callable[[], object] = lambda: None) -> bool:
    """For when the warehouse has agreed not to pack it. It can then be corrected, and sent again."""
    with transaction.atomic():
        sent = Order.objects.filter(id=order_id, status=Status.PAID, sent_to_warehouse_at__isnull=False)
        if won := sent.update(sent_to_warehouse_at=None):
            record()
    return bool(won)
