"""Discount codes, and who has their uses."""

from shop.orders.models import Order


def keep_code(order: Order) -> None:
    """Before a locked order is paid for. `CannotBePaid` if its hold ended and its use went to someone else."""
