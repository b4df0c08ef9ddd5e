"""A customer's limit is counted from their orders, so there is no counter to keep in step."""

from collections.abc import Iterable
from datetime import datetime

from django.db import DatabaseError
from psycopg.errors import RaiseException

from shop.infra.statements import SqlFunction, Statement

from .models import Order, OrderLine

_CHECK_LIMIT = SqlFunction(__file__, "check_limit.sql")


def check_limit(order: Order, lines: Iterable[OrderLine], *, now: datetime) -> Statement:
    """To be sent once the order itself counts. It refuses with `limit_reached` or `own_hold_lapsed`."""
    return _CHECK_LIMIT(
        customer=order.customer_id,
        sale=order.sale_id,
        products=[line.product_id for line in lines],
        most=order.limit,
        moment=now,
    )


def refused_with(error: DatabaseError) -> str | None:
    """The code that a statement gave to the SQL function `refuse`, if that is what went wrong."""
    return error.__cause__.diag.message_primary if isinstance(error.__cause__, RaiseException) else None
