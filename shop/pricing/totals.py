"""Give an order its address and its total."""

from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal
from shop.orders.models import Address, Order


class TotalChanged(Refusal):
    code = "total_changed"
    message = gettext_noop("The total has changed. Check it, and then continue.")


def price_order(order: Order, address: Address, *, discount_code: str | None = None) -> None:
    """Save a locked, held order's address and what it then costs. With no code given, it keeps the one it has."""
    address.order = order
    address.save()
