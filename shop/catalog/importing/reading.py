"""From a file to rows. This needs no database."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO

from .columns import Header, Layout, Table
from .csv_files import read_csv
from .entries import Entries
from .limits import check_rows, check_size, until
from .problems import BadFile, NoHeader, Problem
from .rows import Row, Rows
from .shapes import link


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    header: Header = field(default_factory=Header)


def read_file(
    file: IO[bytes],
    *,
    encoding: str = "",
    sheet: str = "",
    columns: Mapping[str, str] | None = None,
    skip_bad_rows: bool = False,
    seconds: float = math.inf,
) -> Reading:
    """Raises Question if it needs to be told some of the `columns`, as `{"price": "Retail price"}`."""
    header, deadline, table = Header(columns or {}), time.monotonic() + seconds, None
    known, unknown = header.layouts()
    with suppress(NoHeader):
        table = open_table(file, known, encoding=encoding, sheet=sheet, deadline=deadline)
    table = table or open_table(file, unknown, encoding=encoding, sheet=sheet, deadline=deadline)

    entries = Entries(header)
    for count, (line, cells) in enumerate(until(deadline, table.records), 1):
        check_rows(count)
        entries.add(line, cells)
    entries.settle_prices()
    link(entries.all)
    rows = Rows(entries)
    if skip_bad_rows:
        rows.leave_out_bad_ones()
    return Reading(rows.good, rows.problems, table.notes + rows.notes(), header)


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
