"""Take back the units of holds that were not paid in time."""

from django.db import transaction

from shop.inventory.moving import move_units

from .models import Order, OrderQuerySet, Status, units_of

BATCH = 500


def lapse_holds(orders: OrderQuerySet, *, wait: bool = True) -> int:
    """Expire one batch of the lapsed holds among these orders, oldest first. Returns how many."""
    # By default a rival's batch is waited for, not skipped, so that on return its units are back too.
    lapsed = orders.lapsed().order_by("expires_at", "id")
    batch = lapsed.select_for_update(no_key=True, of=["self"], skip_locked=not wait)[:BATCH]
    with transaction.atomic(durable=True):
        ids = list(batch.values_list("id", flat=True))
        if ids:
            Order.objects.filter(id__in=ids).update(status=Status.EXPIRED)
            move_units(units_of(ids), source="held", target="available")
    return len(ids)
