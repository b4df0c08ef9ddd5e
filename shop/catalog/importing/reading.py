"""From a file to rows. This needs no database."""

import math
import time
from dataclasses import dataclass, field
from typing import IO, Any

from django.conf import settings

from shop.catalog.models import DESCRIPTION_LENGTH, NAME_LENGTH, SKU_LENGTH, VARIANT_LENGTH

from .cells import Cell, as_sku, as_text
from .columns import PRODUCTS, Layout, Table, is_header
from .csv_files import read_csv
from .limits import check_rows, check_size
from .prices import Prices, is_our_currency
from .problems import BadCell, BadFile, Problem, quoted

LENGTHS = {"sku": SKU_LENGTH, "name": NAME_LENGTH, "variant": VARIANT_LENGTH, "description": DESCRIPTION_LENGTH}


@dataclass(slots=True)
class Row:
    """None stands for a column that the file does not have."""

    line: int
    sku: str
    name: str | None = None
    variant: str | None = None
    description: str | None = None
    price: int | None = None


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_file(file: IO[bytes], *, encoding: str = "", sheet: str = "", seconds: float = math.inf) -> Reading:
    table = open_table(file, PRODUCTS, encoding=encoding, sheet=sheet, deadline=time.monotonic() + seconds)
    reading, prices = Reading(notes=table.notes), Prices()
    first_lines: dict[str, int] = {}
    unsettled: list[tuple[Row, str]] = []
    for count, (line, cells) in enumerate(table.records, 1):
        check_rows(count)
        values, causes = _read_cells(cells, prices)
        if causes and is_header(dict(enumerate(cells.values()))):  # Files that were joined together repeat it.
            continue
        if (first := first_lines.setdefault(values.get("sku", ""), line)) != line and "sku" in values:
            causes.append(f"The SKU {quoted(values['sku'])} is on line {first} too.")
        if causes:
            reading.problems += [Problem(line, cause) for cause in causes]
            continue
        reading.rows.append(row := Row(line, **values))
        if isinstance(price := values.get("price"), str):
            unsettled.append((row, price))

    for row, text in unsettled:
        try:
            row.price = prices.settle(text)
        except BadCell as error:
            row.price = 0
            reading.problems.append(Problem(row.line, f"The price {error}"))
    return reading


def open_table(file: IO[bytes], layout: Layout, *, encoding: str, sheet: str, deadline: float) -> Table:
    """By what is in it, whatever it is called."""
    check_size(file.seek(0, 2))
    file.seek(0)
    data = file.read()
    if not data.strip():
        raise BadFile("The file is empty.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile("This is an old XLS workbook, or one with a password. Save it as XLSX or CSV, with no password.")
    if data.startswith(b"PK\x03\x04"):
        from .xlsx_files import read_xlsx  # Here, so that openpyxl is not loaded into every web worker.

        return read_xlsx(data, layout, sheet=sheet, deadline=deadline)
    return read_csv(data, layout, encoding=encoding, deadline=deadline)


def _read_cells(cells: dict[str, Cell], prices: Prices) -> tuple[dict[str, Any], list[str]]:
    values, causes = {}, []
    for column, cell in cells.items():
        try:
            values[column] = prices.read(cell) if column == "price" else _read_text(column, cell)
        except BadCell as error:
            causes.append(f"The {'SKU' if column == 'sku' else column} {error}")
    values.pop("currency", None)
    return values, causes


def _read_text(column: str, cell: Cell) -> str:
    text = as_sku(cell) if column == "sku" else as_text(cell)
    if not text and column in {"sku", "name"}:
        raise BadCell("is empty.")
    if column == "currency" and text and not is_our_currency(text):
        raise BadCell(f"{quoted(text)} is not the shop's, {settings.CURRENCY}.")
    if len(text) > LENGTHS.get(column, math.inf):
        raise BadCell(f"has {len(text):,} characters, and may have {LENGTHS[column]:,}.")
    return text
