"""Tell a buyer before the lapse that would bar them. `lapses_of`, in shop/checkout/checks.sql, does the counting."""

from shop.infra.statements import Statement, send
from shop.orders.models import Order, Status


def is_last_chance(order: Order) -> bool:
    """Whether leaving this hold unpaid would bring its buyer to the sale's `lapse_limit`."""
    limit = order.sale.lapse_limit
    if limit is None or order.current_status != Status.HELD:
        return False
    arguments = [order.customer_id, order.sale_id, order.expires_at]
    [(lapses,)] = send(Statement("SELECT lapses_of(aliases_of(%s), %s, %s)", arguments))
    return bool(lapses >= limit)
