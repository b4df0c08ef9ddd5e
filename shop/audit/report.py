from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import Count, QuerySet, Sum

from shop.inventory.models import Stock
from shop.orders.models import Order
from shop.sales.models import Sale

from .entries import draw_differences, line_differences, offer_differences
from .goods import limit_differences, stock_differences, total_differences
from .money import gateway_differences, notes, payment_differences


@dataclass(frozen=True)
class Report:
    orders: dict[str, int]  # By status.
    units: dict[str, int]  # Available, held and sold.
    differences: list[str]
    notes: list[str]  # What adds up, but should be known.


def audit(sales: QuerySet[Sale], *, told: Collection[str] | None = None) -> Report:
    """Safe in the middle of a sale. `told` is the id of every order that buyers say they were given."""
    orders, stock = Order.objects.filter(sale__in=sales), Stock.objects.filter(offer__sale__in=sales)
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        # Every query sees the same moment, and may take as long as the shop's history needs.
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL statement_timeout = '10min'; SET LOCAL idle_in_transaction_session_timeout = '1min'")
        differences = [*stock_differences(sales), *limit_differences(orders), *total_differences(orders)]
        differences += [*line_differences(sales), *offer_differences(sales), *draw_differences(sales)]
        differences += payment_differences(orders)
        if told is not None:
            differences += _told_differences(orders, set(told))
        by_status = dict(orders.values_list("status").annotate(Count("id")).order_by("status"))
        units = stock.aggregate(**{pile: Sum(pile, default=0) for pile in ("available", "held", "sold")})
        noted = list(notes(orders))
    return Report(by_status, units, differences + gateway_differences(orders), noted)


def _told_differences(orders: QuerySet[Order], told: set[str]) -> Iterator[str]:
    stored = {str(order_id) for order_id in orders.values_list("id", flat=True)}
    for order_id in sorted(told - stored):
        yield f"order {order_id}: a buyer was told of it, but there is no such row"
    offered = {str(order_id) for order_id in orders.filter(entry__isnull=False).values_list("id", flat=True)}
    for order_id in sorted(stored - told - offered):  # Nobody asked for those, so no reply told of them.
        yield f"order {order_id}: there is a row, but no buyer was told of it"
