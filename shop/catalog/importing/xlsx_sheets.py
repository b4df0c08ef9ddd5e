"""A workbook's cells, streamed.

openpyxl finds the sheets and their number formats. The cells are read here, because its `iter_rows` is much
slower, shows a formula that was never calculated as an empty cell, and trusts a sheet's stated size.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from .cells import EXACT_DIGITS, Cell, Number, Unreadable
from .limits import until

ROW, VALUE, FORMULA, INLINE, STRING, TEXT, RUN, MERGED = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "v", "f", "is", "si", "t", "r", "mergeCell")
)
_END_OF_FILLED_ROW = re.compile(rb"(?:</v>(?<!<v></v>)|</is>)</c>(?:<c [^>]*/>)*</row>")
_DATE = Unreadable("has been turned into a date. Format the column and retype it.")


class Workbook:
    def __init__(self, data: bytes, deadline: float) -> None:
        reader: Any = ExcelReader(BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(reader.archive, book := reader.wb)
        self.archive, self.deadline, self.date_styles = reader.archive, deadline, book._date_formats
        formats = BUILTIN_FORMATS | dict(enumerate(book._number_formats, BUILTIN_FORMATS_MAX_SIZE))
        self.formats = [formats.get(style.numFmtId, "") for style in book._cell_styles]
        self.sheets = [
            Sheet(self, sheet.name, link.target, visible=sheet.state == "visible")
            for sheet, link in reader.parser.find_sheets()
        ]
        self.strings: list[Cell] = []
        if part := reader.package.find(SHARED_STRINGS):
            self.strings += map(_text, self.elements(part.PartName[1:], STRING))

    def elements(self, path: str, *tags: str) -> Iterator[Element]:
        with self.archive.open(path) as source:
            for element in until(self.deadline, (each for _, each in iterparse(source) if each.tag in tags)):
                yield element
                element.clear()


class Sheet:
    def __init__(self, book: Workbook, title: str, path: str, *, visible: bool) -> None:
        self.book, self.title, self.path, self.visible = book, title, path, visible
        self.merged: list[Any] = []  # First column and row, last column and row. Known once the rows are read.

    def rows(self) -> Iterator[tuple[int, dict[int, Cell]]]:
        """Those that are not empty, each with its number and its cells by column."""
        line, self.merged = 0, []
        for element in self.book.elements(self.path, ROW, MERGED):
            if element.tag == MERGED:
                self.merged.append(range_boundaries(element.attrib["ref"]))
                continue
            line, column, cells = int(element.get("r", line + 1)), 0, {}
            for each in element:
                address = each.get("r")
                column = column_index_from_string(address.rstrip("0123456789")) if address else column + 1
                if cell := self._cell(each):
                    cells[column] = cell
            if cells:
                yield line, cells

    def fewest_rows(self) -> int:
        """It has at least so many. Counting without parsing lets a sheet that is far too long be refused at once."""
        with self.book.archive.open(self.path) as source:
            return sum(len(_END_OF_FILLED_ROW.findall(chunk)) for chunk in iter(lambda: source.read(2**20), b""))

    def _cell(self, element: Element) -> Cell:
        kind, value = element.get("t", "n"), element.findtext(VALUE)
        if (inline := element.find(INLINE)) is not None:
            return _text(inline)
        if not value:
            uncalculated = kind != "str" and element.find(FORMULA) is not None
            return Unreadable("is a formula with no saved result. Save it from a spreadsheet.") if uncalculated else ""
        match kind:
            case "s":
                return self.book.strings[int(value)]
            case "n" if (style := int(element.get("s", 0))) not in self.book.date_styles:
                # As the spreadsheet shows it: 0.1 + 0.2 is stored as 0.30000000000000004.
                number = Decimal(f"{float(value):.{EXACT_DIGITS}g}")
                return (
                    Number(number, self.book.formats[style]) if number.is_finite() else Unreadable("is not a number.")
                )
            case "n" | "d":
                return _DATE
            case "e":
                return Unreadable(f"is the spreadsheet error {value[:20]}.")
            case "b":
                return "TRUE" if value == "1" else "FALSE"
        return _unescaped(value)


def _text(element: Element) -> Cell:
    """Text in several fonts is stored as runs."""
    text = "".join(each.findtext(TEXT, "") for each in (element, *element.findall(RUN)))
    return _unescaped(text)


def _unescaped(text: str) -> Cell:
    if "_x" not in text:
        return text if text.strip() else ""
    try:  # An emoji may be written as its two halves in UTF-16: _xD83D__xDE42_.
        return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        return Unreadable("has half of a character in it. Retype it.")
