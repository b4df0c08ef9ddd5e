"""Orders as CSV, a row for each, by sale and then by time."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from shop.catalog.money import to_decimal
from shop.infra.spreadsheets import csv_lines
from shop.orders.models import Order, OrderLine
from shop.sales.models import Sale

log = logging.getLogger(__name__)

BATCH = 1000
ADDRESS = {
    "name": "Name",
    "line1": "Address",
    "line2": "Address 2",
    "city": "City",
    "postal_code": "Postal code",
    "country": "Country",
}


def csv_response(request: HttpRequest, orders: QuerySet[Order]) -> StreamingHttpResponse:
    log.info("orders_exported", extra={"user": request.user.pk})
    return StreamingHttpResponse(
        _chunks(orders),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="orders-{timezone.localdate()}.csv"'},
    )


def _chunks(orders: QuerySet[Order]) -> Iterator[str]:
    zone = timezone.get_default_timezone_name()
    header = ["Order", f"Placed ({zone})", f"Paid ({zone})", "Sale", "Status", "Payment", "Email", "Items", "Units"]
    yield from csv_lines([[*header, "Shipping", "Total", "Currency", *ADDRESS.values(), "Ship to", "Id"]])
    for sale_id, sale_name in Sale.objects.order_by("starts_at", "id").values_list("id", "name"):
        for batch in _batches(orders.filter(sale=sale_id)):
            items = _items([order.id for order in batch])
            yield "".join(csv_lines((_row(order, sale_name, items[order.id]) for order in batch), bom=False))


def _batches(orders: QuerySet[Order]) -> Iterator[list[Order]]:
    """Each is a short query of its own, so no transaction or cursor stays open while the client reads."""
    orders = rest = orders.select_related(None).order_by("created_at", "id")
    while ids := list(rest.values_list("id", flat=True)[:BATCH]):
        batch = Order.objects.filter(id__in=ids).select_related("customer", "address").order_by("created_at", "id")
        yield (rows := list(batch))
        last = rows[-1]
        rest = orders.filter(created_at__gte=last.created_at).exclude(created_at=last.created_at, id__lte=last.id)


def _items(order_ids: list[UUID]) -> dict[UUID, list[tuple[int, str]]]:
    items = defaultdict(list)
    lines = OrderLine.objects.filter(order__in=order_ids).values_list("order", "quantity", "name", "sku")
    for order_id, quantity, name, sku in lines:
        items[order_id].append((quantity, f"{quantity} of {name} ({sku})"))
    return items


def _row(order: Order, sale_name: str, items: list[tuple[int, str]]) -> list[Any]:
    address = getattr(order, "address", None)
    return [
        f"#{order.number}",  # Or Excel would read 12345E67 as a number.
        _local(order.created_at),
        _local(order.paid_at),
        sale_name,
        order.current_status.value,
        order.payment_status,
        order.customer.email,
        "; ".join(text for _, text in items),
        sum(quantity for quantity, _ in items),
        to_decimal(order.shipping_fee, order.currency),
        to_decimal(order.total, order.currency),
        order.currency,
        *(getattr(address, part, None) for part in ADDRESS),
        address,  # Whole as well, since Excel drops the leading zero of a postal code that has a cell to itself.
        order.id,
    ]


def _local(moment: datetime | None) -> str | None:
    return f"{moment.astimezone(timezone.get_default_timezone()):%Y-%m-%d %H:%M:%S}" if moment else None
