from uuid import UUID

from shop.accounts.models import User

from .models import Order


def lock_order(order_id: UUID) -> Order:
    """Lock the customer, then the order, until the transaction ends. The lock order is in docs/locks.md."""
    customer = User.objects.select_for_update(no_key=True, of=["self"]).get(orders=order_id)
    order = Order.objects.select_for_update(no_key=True).get(id=order_id)
    order.customer = customer
    return order
