"""Orders as CSV or XLSX, a row for each order or for each line, by sale and then by time."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils import timezone, translation

from shop.catalog.money import to_decimal
from shop.dashboard import workbooks
from shop.infra.spreadsheets import csv_lines
from shop.orders.models import ADDRESS_FIELDS, Order, OrderLine
from shop.orders.sums import Kind
from shop.payments.models import Refund
from shop.sales.models import Sale

log = logging.getLogger(__name__)

BATCH = 1000
FORMS = {
    "orders.csv": "orders as CSV",
    "orders.xlsx": "orders as XLSX",
    "lines.csv": "lines as CSV",
    "lines.xlsx": "lines as XLSX",
}

type Cells = dict[str, Any]  # By heading.
type Lines = list[tuple[OrderLine, int]]  # Each with how many of its units are refunded.


class Table(NamedTuple):
    headings: list[str]
    rows: Callable[[Order, Lines], Iterable[Cells]]


def _order_rows(order: Order, lines: Lines) -> Iterator[Cells]:
    named = order.sum_lines
    included = sum(each.amount for each in named if each.included)
    amounts = {
        "Goods": sum(line.total for line, _ in lines),
        "Shipping": order.shipping_fee,
        "Fees": sum(each.amount for each in named if each.kind == Kind.FEE),
        "Discount": -order.discount,
        "Tax added": order.tax - included,
        "Tax included": included,
        "Total": order.total,
        "Refunded": order.refunded,
        "Tax refunded": order.refunded_tax,
        "Charged back": order.charged_back,
    }
    yield {
        **_items([(line, line.quantity) for line, _ in lines]),
        **{heading: _money(order, amount) for heading, amount in amounts.items()},
        "Adjustments": "; ".join(f"{each.name}: {_money(order, each.amount):f}" for each in named),
    }


def _line_rows(order: Order, lines: Lines) -> Iterator[Cells]:
    """The goods, and then each named line of the sum, so that an order's amounts add up to its total."""
    for line, refunded in lines:
        figures = {"Amount": _money(order, line.total), "Units refunded": refunded}
        yield {"Kind": "item", **_item(order, line, line.quantity), **figures}
    for each in order.sum_lines:
        column = "Included" if each.included else "Amount"
        yield {"Kind": each.kind.value, "Item": each.name, column: _money(order, each.amount)}


def _parcel_rows(order: Order, lines: Lines) -> Iterator[Cells]:
    yield _items(_to_pack(lines))


def _packing_rows(order: Order, lines: Lines) -> Iterator[Cells]:
    return (_item(order, line, units) for line, units in _to_pack(lines))


_STATE = ["Order", "Placed", "Paid", "Sale", "Status", "Payment", "Email"]
_WHERE = [*ADDRESS_FIELDS.values(), "Ship to"]
_ITEM = ["SKU", "Item", "Units", "Price"]
_TRACKING = ["Carrier", "Tracking number"]
_LATER = ["Discount code", "Dispute", "Test payment", "With the warehouse", "Shipped", *_TRACKING]
_TIMES = {"Placed", "Paid", "With the warehouse", "Shipped"}

FOR_THE_BOOKS = {
    # Add new columns at the end: a program that reads the file may count them.
    "orders": Table(
        [
            *(*_STATE, "Items", "Units", "Shipping", "Total", "Currency"),
            *("Name", "Address", "Address 2", "City", "Postal code", "Country", "Ship to", "Id", "Region", "Phone"),
            *("Goods", "Fees", "Discount", "Tax added", "Tax included", "Adjustments"),
            *("Refunded", "Tax refunded", "Charged back", *_LATER),
        ],
        _order_rows,
    ),
    "lines": Table(
        [*_STATE, "Kind", *_ITEM, "Amount", "Included", "Currency", "Units refunded", *_WHERE, *_LATER, "Id"],
        _line_rows,
    ),
}
# These can come back with their tracking columns filled in.
FOR_THE_WAREHOUSE = {
    "orders": Table(["Order", *_TRACKING, "Items", "Units", *_WHERE, "Email", "Test payment", "Id"], _parcel_rows),
    "lines": Table(["Order", *_TRACKING, *_ITEM, "Currency", *_WHERE, "Email", "Test payment", "Id"], _packing_rows),
}


def download(
    request: HttpRequest, orders: QuerySet[Order], form: str, *, name: str, tables: dict[str, Table] = FOR_THE_BOOKS
) -> StreamingHttpResponse:
    """`form` is one of `FORMS`."""
    if form not in FORMS:
        raise Http404
    log.info("orders_exported", extra={"user": request.user.pk})
    rows_for, _, ending = form.partition(".")
    table, zone = tables[rows_for], timezone.get_default_timezone_name()
    header = [f"{each} ({zone})" if each in _TIMES else each for each in table.headings]
    batches = _rows(orders, table)
    content: Iterator[str] | Iterator[bytes]
    if ending == "xlsx":
        content, kind = workbooks.xlsx_chunks(header, chain.from_iterable(batches)), workbooks.MEDIA_TYPE
    else:
        content = chain(csv_lines([header]), ("".join(csv_lines(batch, bom=False)) for batch in batches))
        kind = "text/csv; charset=utf-8"
    file_name = f"{name}{'-lines' if rows_for == 'lines' else ''}.{ending}"
    return StreamingHttpResponse(
        content, content_type=kind, headers={"Content-Disposition": f'attachment; filename="{file_name}"'}
    )


def _rows(orders: QuerySet[Order], table: Table) -> Iterator[list[list[Any]]]:
    for sale_id, sale_name in Sale.objects.order_by("starts_at", "id").values_list("id", "name"):
        for batch in _batches(orders.filter(sale=sale_id)):
            lines, rows = _lines([order.id for order in batch]), []
            with translation.override("en"):  # As the headings are, whatever this thread served last.
                for order in batch:
                    shared = _about(order, sale_name)
                    rows += [
                        list(map((shared | own).get, table.headings)) for own in table.rows(order, lines[order.id])
                    ]
            yield rows


def _batches(orders: QuerySet[Order]) -> Iterator[list[Order]]:
    """Each is a short query of its own, so no transaction or cursor stays open while the client reads."""
    orders = rest = orders.select_related(None).order_by("created_at", "id")
    while ids := list(rest.values_list("id", flat=True)[:BATCH]):
        batch = Order.objects.filter(id__in=ids).select_related("customer", "address").order_by("created_at", "id")
        yield (rows := list(batch))
        last = rows[-1]
        rest = orders.filter(created_at__gte=last.created_at).exclude(created_at=last.created_at, id__lte=last.id)


def _lines(order_ids: list[UUID]) -> dict[UUID, Lines]:
    lines, refunded = defaultdict(list), Counter[str]()
    for units in Refund.objects.filter(order__in=order_ids).values_list("units", flat=True):
        refunded.update(units)
    for line in OrderLine.objects.filter(order__in=order_ids):
        lines[line.order_id].append((line, refunded[str(line.id)]))
    return lines


def _about(order: Order, sale_name: str) -> Cells:
    address = getattr(order, "address", None)
    return {
        "Order": f"#{order.number}",  # Or Excel would read 12345E67 as a number.
        "Id": order.id,
        "Placed": _local(order.created_at),
        "Paid": _local(order.paid_at),
        "Sale": sale_name,
        "Status": order.current_status.value,
        "Payment": order.payment_status,
        "Email": order.customer.email,
        "Currency": order.currency,
        **{heading: getattr(address, part, None) for part, heading in ADDRESS_FIELDS.items()},
        "Ship to": address and str(address),  # Excel drops the leading zero of a CSV's postal code, but not here.
        "Discount code": order.discount_code,
        "Dispute": order.dispute,
        "Test payment": "yes" if order.is_test else "",
        "With the warehouse": _local(order.sent_to_warehouse_at),
        "Shipped": _local(order.shipped_at),
        "Carrier": order.carrier,
        "Tracking number": order.tracking_number,
    }


def _to_pack(lines: Lines) -> list[tuple[OrderLine, int]]:
    return [(line, units) for line, refunded in lines if (units := line.quantity - refunded)]


def _items(counted: list[tuple[OrderLine, int]]) -> Cells:
    listed = "; ".join(f"{units} of {line.name} ({line.sku})" for line, units in counted)
    return {"Items": listed, "Units": sum(units for _, units in counted)}


def _item(order: Order, line: OrderLine, units: int) -> Cells:
    return {"SKU": line.sku, "Item": line.name, "Units": units, "Price": _money(order, line.price)}


def _money(order: Order, amount: int) -> Decimal:
    return to_decimal(amount, order.currency)


def _local(moment: datetime | None) -> datetime | None:
    return moment.astimezone(timezone.get_default_timezone()).replace(tzinfo=None, microsecond=0) if moment else None
