"""One sheet's cells, streamed.

This goes one level below openpyxl's `iter_rows`, which shows a formula that was never calculated as an empty cell,
trusts a sheet's stated size, and says nothing of merged cells.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from .cells import EXACT_DIGITS, Cell, Number, Unreadable

_END_OF_FILLED_ROW = re.compile(rb"(?:</v>(?<!<v></v>)|</is>)</c>(?:<c [^>]*/>)*</row>")


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell.update(data_type="f", value="")
        return cell


class Sheet:
    def __init__(self, worksheet: Any) -> None:
        self.worksheet = worksheet
        self.parser: Any = None

    def rows(self) -> Iterator[tuple[int, dict[int, Cell]]]:
        """Those that are not empty, each with its number and its cells by column."""
        book = self.worksheet.parent
        with self.worksheet._get_source() as source:
            self.parser = _Parser(source, self.worksheet._shared_strings, True, book.epoch, book._date_formats)
            for line, found in self.parser.parse():
                self.parser.row_dimensions.clear()  # Or it keeps each row's height.
                cells = {each["column"]: cell for each in found if (cell := self._cell(each))}
                if cells:
                    yield line, cells

    def fewest_rows(self) -> int:
        """It has at least so many. Counting without parsing lets a sheet that is far too long be refused at once."""
        with self.worksheet._get_source() as source:
            return sum(len(_END_OF_FILLED_ROW.findall(chunk)) for chunk in iter(lambda: source.read(2**20), b""))

    def merged_cells(self) -> list[tuple[int, int, int]]:
        """Column, first row and last row. They are known once the rows have been read."""
        merged = self.parser.merged_cells
        return [(each.min_col, each.min_row, each.max_row) for each in merged.mergeCell] if merged else []

    def _cell(self, found: dict[str, Any]) -> Cell:
        match found["data_type"], found["value"]:
            case _, None:
                return ""
            case "f", _:
                return Unreadable("is a formula with no saved result. Open the file in a spreadsheet and save it.")
            case "e", error:
                return Unreadable(f"is the spreadsheet error {error}.")
            case "d", _:
                return Unreadable("has been turned into a date. Format the column and retype it.")
            case "b", value:
                return str(value).upper()
            case "n", value:
                # As the spreadsheet shows it: 0.1 + 0.2 is stored as 0.30000000000000004.
                shown = Decimal(f"{value:.{EXACT_DIGITS}g}")
                return Number(shown, ReadOnlyCell(self.worksheet, **found).number_format or "")
        return unescape(found["value"]) if found["value"].strip() else ""
