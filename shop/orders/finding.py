from uuid import UUID

from django.utils.translation import gettext as _

from shop.infra.refusals import NotFound

from .models import Order, OrderQuerySet


def orders_of(customer_id: int) -> OrderQuerySet:
    orders = Order.objects.filter(customer_id=customer_id).order_by("-created_at", "id")
    return orders.select_related("sale").prefetch_related("lines")


def find_order(*, order_id: UUID, customer_id: int) -> Order:
    """Someone else's order looks the same as one that does not exist."""
    order = orders_of(customer_id).filter(id=order_id).first()
    if order is None:
        raise NotFound(_("You have no such order."))
    return order
