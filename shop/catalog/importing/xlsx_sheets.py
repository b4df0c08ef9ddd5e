"""A workbook's cells, streamed by openpyxl's read-only mode. Its ordinary mode keeps every cell in memory."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from .cells import EXACT_DIGITS, Cell, Number, Unreadable
from .limits import check_time, until

_END_OF_FILLED_ROW = re.compile(rb"(?:</v>(?<!<v></v>)|</is>)</c>(?:<c [^>]*/>)*</row>")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([\w:]+)""")


class TimedFile(BytesIO):
    """openpyxl loads all of a workbook's text in one call, which only its file can cut short."""

    def __init__(self, data: bytes, deadline: float) -> None:
        super().__init__(data)
        self.deadline = deadline

    def read(self, size: int | None = -1) -> bytes:
        check_time(self.deadline)
        return super().read(size)


class Workbook:
    def __init__(self, data: bytes, deadline: float) -> None:
        self.file = TimedFile(data, deadline)
        # As `load_workbook` does, but the reader also knows where each sheet's XML is.
        reader: Any = ExcelReader(self.file, read_only=True, keep_links=False)
        reader.read()
        self.archive, self.formulas = reader.archive, reader.wb
        paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        self.sheets = [
            Sheet(self, each.title, paths[each.title], visible=each.sheet_state == "visible")
            for each in reader.wb.worksheets
        ]

    @cached_property
    def results(self) -> Any:
        """openpyxl gives formulas or their results, and a missing result alone looks like an empty cell."""
        return load_workbook(self.file, read_only=True, data_only=True, keep_links=False)


class Sheet:
    def __init__(self, book: Workbook, title: str, path: str, *, visible: bool) -> None:
        self.book, self.title, self.path, self.visible = book, title, path, visible

    def rows(self) -> Iterator[tuple[int, dict[int, Cell]]]:
        """Those that are not empty, each with its number and its cells by column."""
        results = None
        for line, row in self._numbered(self.book.formulas):
            if formulas := {each.column for each in row if each.data_type == "f"}:
                results = results or self._numbered(self.book.results)
                row = next(saved for number, saved in results if number == line)
            if cells := {at: cell for at, each in enumerate(row, 1) if (cell := _cell(each, at in formulas))}:
                yield line, cells

    def fewest_rows(self) -> int:
        """It has at least so many. Counting without parsing lets a sheet that is far too long be refused at once."""
        return sum(1 for _ in _END_OF_FILLED_ROW.finditer(self.book.archive.read(self.path)))

    def merged(self) -> list[Any]:
        """First column and row, last column and row. The read-only mode leaves these out."""
        return [range_boundaries(cells.decode()) for cells in _MERGED.findall(self.book.archive.read(self.path))]

    def _numbered(self, book: Any) -> Iterator[tuple[int, Any]]:
        book[self.title].reset_dimensions()  # Some programs state too small a size, which would lose rows.
        return until(self.book.file.deadline, enumerate(book[self.title].iter_rows(), 1))


def _cell(cell: Any, is_formula: bool) -> Cell:
    match cell.data_type, cell.value:
        case "n", None if is_formula:
            return Unreadable("is a formula with no saved result. Save it from a spreadsheet.")
        case _, None:
            return ""
        case "n", value:
            # As the spreadsheet shows it: 0.1 + 0.2 is stored as 0.30000000000000004.
            number = Decimal(f"{value:.{EXACT_DIGITS}g}")
            return Number(number, cell.number_format) if number.is_finite() else Unreadable("is not a number.")
        case "d", _:
            return Unreadable("has been turned into a date. Format the column and retype it.")
        case "e", value:
            return Unreadable(f"is the spreadsheet error {value[:20]}.")
        case "b", value:
            return str(value).upper()
    try:  # An emoji may be written as its two halves in UTF-16: _xD83D__xDE42_.
        return unescape(cell.value).encode("utf-16", "surrogatepass").decode("utf-16") if cell.value.strip() else ""
    except UnicodeDecodeError:
        return Unreadable("has half of a character in it. Retype it.")
