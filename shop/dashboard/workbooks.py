"""XLSX in which text stays text, written while it is sent.

openpyxl can send nothing until it has written every row, which for a large export outlasts a request.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from io import RawIOBase
from itertools import chain, count, islice, product
from string import ascii_uppercase
from typing import Any
from xml.sax.saxutils import escape

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
ROWS_IN_A_SHEET = 500_000  # Further rows go on to the next sheet. Excel opens about twice as many.

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _RELATIONS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_DAY_ZERO = datetime.fromisoformat("1899-12-30")
# A cell's style is its place in this list. Numbers have one for each count of decimals.
_FORMATS = ["General", "@", "yyyy-mm-dd hh:mm:ss", "0", "0.0", "0.00", "0.000", "0.0000"]
_TEXT, _TIME, _NUMBER = 1, 2, 3
# What XML cannot hold is written as _x000B_, so text that looks like that must be escaped too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


class _Pipe(RawIOBase):
    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        parts, self.parts = self.parts, []
        return b"".join(parts)


def xlsx_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Integers, decimals and times with no zone are numbers. All else is text, and so is what is typed in later."""
    pipe, rest = _Pipe(), iter(rows)
    columns = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))][: len(header)]
    first = list(islice(rest, 1))
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for sheets in count(1):
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                sheet.write(_top(len(header)).encode())
                for number, row in enumerate(chain([header], first, islice(rest, ROWS_IN_A_SHEET - 1)), 1):
                    cells = (_cell(f"{column}{number}", value) for column, value in zip(columns, row, strict=True))
                    sheet.write(f'<row r="{number}">{"".join(cells)}</row>'.encode())
                    if pipe.parts:
                        yield pipe.drain()
                sheet.write(b"</sheetData></worksheet>")
            if not (first := list(islice(rest, 1))):
                break
        for name, text in _other_parts(range(1, sheets + 1)).items():
            archive.writestr(name, text)
    yield pipe.drain()


def _cell(place: str, value: object) -> str:
    """The format lets a cell do without its place, but some spreadsheets then drop it."""
    if value is None or value == "":
        return f'<c r="{place}" s="{_TEXT}"/>'
    if isinstance(value, int | Decimal):
        return f'<c r="{place}" s="{_NUMBER + len(f"{Decimal(value):f}".partition(".")[2][:4])}"><v>{value}</v></c>'
    if isinstance(value, datetime):
        return f'<c r="{place}" s="{_TIME}"><v>{(value - _DAY_ZERO) / timedelta(days=1)}</v></c>'
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(str(value)))
    return f'<c r="{place}" s="{_TEXT}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _top(columns: int) -> str:
    return (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols><col min="1" max="{columns}" width="21" customWidth="1" style="{_TEXT}"/></cols><sheetData>'
    )


def _other_parts(sheets: range) -> dict[str, str]:
    def each(text: str, numbers: Iterable[int] = sheets) -> str:
        return "".join(text.replace("#", str(number)) for number in numbers)

    def part(name: str, kind: str) -> str:
        return f'<Override PartName="/xl/{name}.xml" ContentType="{MEDIA_TYPE.removesuffix("sheet")}{kind}+xml"/>'

    def link(name: str, kind: str, target: str) -> str:
        return f'<Relationship Id="{name}" Type="{_RELATIONS}/{kind}" Target="{target}.xml"/>'

    links = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
    own = dict(enumerate(_FORMATS[_TIME:], 164))  # Lower ids are built in, such as 49 for text.
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + (part("workbook", "sheet.main") + part("styles", "styles") + each(part("worksheets/sheet#", "worksheet")))
        + "</Types>",
        "_rels/.rels": links.format(link("book", "officeDocument", "xl/workbook")),
        "xl/_rels/workbook.xml.rels": links.format(
            link("styles", "styles", "styles") + each(link("sheet#", "worksheet", "worksheets/sheet#"))
        ),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        + ("<sheets>" + each('<sheet name="Sheet#" sheetId="#" r:id="sheet#"/>') + "</sheets></workbook>"),
        "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}"><numFmts>'
        + "".join(f'<numFmt numFmtId="{number}" formatCode="{code}"/>' for number, code in own.items())
        + '</numFmts><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>"
        + each('<xf numFmtId="#" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>', [0, 49, *own])
        + '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    }
