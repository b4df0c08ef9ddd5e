"""Read what the warehouse has shipped, as CSV or XLSX, and find each row's order. Nothing is shipped here."""

import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from itertools import batched
from typing import Any, NamedTuple
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q

from shop.catalog.importing.cells import Cell, Number, as_sku, as_text
from shop.catalog.importing.columns import Layout, Table
from shop.catalog.importing.problems import BadCell, BadFile, quoted
from shop.catalog.importing.reading import open_table
from shop.orders.models import Order, Status
from shop.orders.steps import BUYER_ERASED, CONTESTED, why_not_shipped
from shop.orders.tracking import Tracking, TrackingForm

from .models import Parcel, TrackingFile

MOST_MEGABYTES, MOST_ORDERS, MOST_SECONDS = 10, 10_000, 20

# Headings without their case, spaces and signs. An earlier one wins over a later one.
HEADINGS = {
    "order": "order ordernumber orderno ordernr ordernum orderreference orderref "
    "customerreference reference ref mãđơnhàng mãđơn",
    "id": "orderid id",
    "carrier": "carrier carriername shippingcarrier courier trackingcompany shippingprovider đơnvịvậnchuyển",
    "tracking_number": "trackingnumber trackingnumbers trackingno trackingnr trackingcode trackingid tracking "
    "awb awbnumber waybill waybillnumber consignmentnumber mãvậnđơn",
    "tracking_url": "trackingurl trackinglink",
}
# 9.4E+21, or a long number of which only the first 15 digits are left.
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d{15}0{4,}", re.IGNORECASE)
_FORMATTED = re.compile(r"(\d{1,3}(?:[,.'\u2019\xa0\u202f]\d{3})+|\d{4,})(?:[.,]00?)?")  # 1,234,567 and 1234567.0


class Row(NamedTuple):
    line: int
    digits: str  # The start of the order's id, or all of it.
    tracking: Tracking


def read_tracking_file(*, file: UploadedFile, carrier: str = "", encoding: str = "", sheet: str = "") -> TrackingFile:
    """A row with a problem is left out, and named. `carrier` is for rows that have none."""
    if (file.size or 0) > MOST_MEGABYTES * 2**20:
        raise BadFile(f"The file is larger than {MOST_MEGABYTES} MB, which is the limit. Split it.")
    deadline = time.monotonic() + MOST_SECONDS
    try:
        table = open_table(file, TRACKING, encoding=encoding, sheet=sheet, deadline=deadline)
        rows, parcels = _read_rows(table, carrier)
    except BadFile:
        if time.monotonic() > deadline:  # The readers' own advice is for a catalogue.
            raise BadFile("Reading the file took too long. Split it.") from None
        raise
    parcels += _match(rows)
    if not parcels:
        raise BadFile("The file has no rows under its header.")
    kept = TrackingFile(name=str(file.name), notes=table.notes)
    for parcel in parcels:
        parcel.file = kept
    with transaction.atomic(durable=True):
        kept.save()
        Parcel.objects.bulk_create(parcels, batch_size=1000)
    return kept


def _is_header(cells: Mapping[int, Cell]) -> bool:
    columns = _find_columns(cells, None)
    return "tracking_number" in columns and bool(columns.keys() & {"order", "id"})


def _find_columns(header: Mapping[int, Cell], notes: list[str] | None) -> dict[str, int]:
    places = defaultdict(list)
    for at, title in header.items():
        if isinstance(title, str):
            places[re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title[:100]).casefold())].append(at)
    columns = {}
    for column, headings in HEADINGS.items():
        if found := next(filter(None, map(places.get, headings.split())), None):
            if len(found) > 1 and notes is not None:
                raise BadFile(f"The header has two columns named {quoted(str(header[found[0]]))}. Remove one.")
            columns[column] = found[0]
    return columns


TRACKING = Layout(
    "tracking numbers",
    _is_header,
    _find_columns,
    "There is no header near the top. One row must name the columns: order (or id), carrier and tracking number.",
)


def _read_rows(table: Table, carrier: str) -> tuple[list[Row], list[Parcel]]:
    rows, left_out, named = [], [], set()
    for line, cells in table.records:
        try:
            if "row" in cells:
                _read(cells, "row")  # It says what is wrong with the whole row.
            if not any(str(cell).strip() for cell in cells.values()):
                continue
            rows.append(row := Row(line, _order_digits(cells), _tracking(cells, carrier)))
            named.add(row.digits)
        except BadCell as error:
            if not _is_header(dict(enumerate(cells.values()))):  # Files that were joined together repeat it.
                left_out.append(_left_out(line, str(error)))
        if len(named) + len(left_out) > MOST_ORDERS:
            raise BadFile(f"The file has more than {MOST_ORDERS:,} orders, which is the limit. Split it.")
    return rows, left_out


def _read(cells: dict[str, Cell], column: str) -> str:
    cell, name = cells.get(column, ""), column.replace("_", " ")
    try:
        text = as_text(cell) if column == "carrier" else as_sku(cell).removeprefix("'")  # As typed to keep it text.
    except BadCell as error:
        raise BadCell(f"The {name} {error}") from None
    if column != "id" and _ROUNDED.fullmatch(text):
        raise BadCell(
            f"The {name} {quoted(text)} was rounded by a spreadsheet. Format the column as text, and retype it."
        )
    if number := _FORMATTED.fullmatch(text):
        return re.sub(r"\D", "", number[1])
    return text


def _order_digits(cells: dict[str, Cell]) -> str:
    # A column named Id may be the warehouse's own, so it counts only if it holds one of ours, or stands alone.
    text, other = _read(cells, "order"), _read(cells, "id")
    number, whole = _as_digits(text, cells.get("order")), _as_digits(other, cells.get("id"))
    if len(whole) == 32 and number and not whole.startswith(number):
        raise BadCell(f"The order {quoted(text)} and the id {quoted(other)} are not the same order.")
    if digits := whole if len(whole) == 32 or "order" not in cells else number:
        return digits
    raise BadCell(f"{quoted(text or other)} is not an order's number." if text or other else "It names no order.")


def _as_digits(text: str, cell: Cell | None) -> str:
    digits = re.sub(r"^order|[#\s{}-]", "", unicodedata.normalize("NFKC", text).lower())
    if digits.isdecimal() and (isinstance(cell, Number) or len(digits) > 4):
        digits = digits.zfill(8)  # A spreadsheet has dropped its zeros.
    return digits if re.fullmatch("[0-9a-f]{8}|[0-9a-f]{32}", digits) else ""


def _tracking(cells: dict[str, Cell], carrier: str) -> Tracking:
    given: dict[str, Any] = {name: _read(cells, name) for name in TrackingForm.base_fields}
    given["tracking_number"] = ", ".join(re.split(r"\s*[,;|\n]\s*", given["tracking_number"].strip(",;| ")))
    if not (form := TrackingForm(given | {"carrier": given["carrier"] or carrier})).is_valid():
        name, problems = next(iter(form.errors.items()))
        raise BadCell(f"The {name.replace('_', ' ')}: {problems[0]}")
    if (number := form.tracking.tracking_number) and not re.search(r"\d", number):  # Such as "pending" or "N/A".
        raise BadCell(f"{quoted(number)} is not a tracking number.")
    return form.tracking


def _match(rows: list[Row]) -> list[Parcel]:
    found, parcels = _find_orders({row.digits for row in rows}), []
    by_order: dict[Order, list[Row]] = defaultdict(list)
    for row in rows:
        match found[row.digits]:
            case [order]:
                by_order[order].append(row)
            case []:
                parcels.append(_left_out(row.line, f"There is no order {row.digits.upper()}."))
            case _:
                problem = f"More than one order has the number {row.digits.upper()}. Give its id in place of that."
                parcels.append(_left_out(row.line, problem))
    return parcels + [_parcel(order, its_rows) for order, its_rows in by_order.items()]


def _find_orders(wanted: Iterable[str]) -> dict[str, list[Order]]:
    """By number and by id. A number is not unique, but an order that was never paid for is no rival."""
    found = defaultdict(list)
    for some in batched({digits[:8] for digits in wanted}, 200):
        ranges = [("id__range", [UUID(number.ljust(32, end)) for end in "0f"]) for number in some]
        for order in Order.objects.filter(Q(*ranges, _connector=Q.OR)).select_related("customer"):
            found[order.id.hex].append(order)
            found[order.id.hex[:8]].append(order)
    for digits, orders in found.items():
        found[digits] = [order for order in orders if order.paid_at] or orders
    return found


def _parcel(order: Order, rows: list[Row]) -> Parcel:
    """An order may have a row for each of its lines, or for each of several parcels."""
    if order.customer.erased_at:
        return _left_out(rows[0].line, BUYER_ERASED, order)
    if not (shipped := [row for row in rows if row.tracking.tracking_number]):
        return _left_out(rows[0].line, "It has no tracking number.", order)
    line, _, first = shipped[0]
    numbers = ", ".join(dict.fromkeys(row.tracking.tracking_number for row in shipped))
    tracking = replace(first, tracking_number=numbers)
    if len({row.tracking.carrier.casefold() for row in shipped} - {""}) > 1 or len(numbers) > 100:
        return _left_out(line, "Its rows have several carriers, or too many numbers. Ship it on its own page.", order)
    parcel = Parcel(line=line, order=order, **asdict(tracking))
    if order.status == Status.FULFILLED and order.tracking_number == numbers:
        parcel.state = Parcel.State.KNOWN
    elif order.status == Status.FULFILLED and order.tracking_number:
        return _left_out(line, "It has shipped with another tracking number. Change that on its own page.", order)
    elif order.status != Status.FULFILLED and (order.status != Status.PAID or order.dispute in CONTESTED):
        return _left_out(line, why_not_shipped(order).message, order)
    return parcel


def _left_out(line: int, problem: str, order: Order | None = None) -> Parcel:
    return Parcel(line=line, order=order, state=Parcel.State.LEFT_OUT, problem=problem)
