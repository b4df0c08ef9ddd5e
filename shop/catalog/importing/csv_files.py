import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from .cells import Cell, Unreadable
from .columns import Layout, Record, Table
from .decoding import as_utf8, open_text
from .limits import HEADER_WITHIN, MOST_ROWS, check_rows, until
from .problems import BadFile, NoHeader

SEPARATORS = ",;\t|"
_SPLIT_PRICE = re.compile(r"\D*\d+,(\d\d?|\d{3}(\.\d+)?)")


def read_csv(data: bytes, layout: Layout, *, encoding: str, deadline: float) -> Table:
    notes: list[str] = []
    data = as_utf8(data, encoding, notes)
    above, separator = _find_header(list(islice(open_text(data), HEADER_WITHIN)), layout)
    data = _without_padding(data, separator)
    if data.count(b"\n") > MOST_ROWS:  # Counting is far quicker than reading.
        everything = _rows(until(deadline, islice(open_text(data), above, None)), separator, above)
        check_rows(sum(any(map(str.strip, cells)) for _, cells in everything) - 1)
    rows = _rows(until(deadline, islice(open_text(data), above, None)), separator, above)
    _, header = next(rows)
    return Table(_records(rows, header, layout.find_columns(dict(enumerate(header)), notes), separator), notes)


def _find_header(lines: list[str], layout: Layout) -> tuple[int, str]:
    """How many lines are above it, and its separator. Each line is tried alone: a title may have a stray quote."""
    declared = re.match(r'"?sep=(.)', lines[0], re.IGNORECASE) if lines else None
    for above, line in enumerate(lines):
        widths = {}
        for separator in (declared[1].strip('"') if declared else "") + SEPARATORS:
            cells = next(csv.reader([line[:20_000].rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
            if layout.is_header(dict(enumerate(cells))):
                widths[separator] = len(cells)
        if widths:
            return above, max(widths, key=widths.__getitem__)
    raise NoHeader(layout.no_header)


def _without_padding(data: bytes, separator: str) -> bytes:
    """Some files line their columns up with spaces after the closing quote, which the csv module does not allow."""
    ends = re.escape(separator.encode()) + rb"\r\n"
    if separator not in SEPARATORS or not re.search(rb'" +(?![^%s])' % ends, data):
        return data
    return re.sub(rb'(?<![^%s]) *+("(?:[^"]++|"")*+") *(?![^%s])' % (ends, ends), rb"\1", data)


def _rows(lines: Iterable[str], separator: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Each with the line that it begins on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            yield line, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise BadFile(f"Line {line} has a cell that is far too long, or a quote that is never closed.") from error
        raise BadFile(
            f'Line {line} has a quote (") that is not closed where its cell ends. Inside quotes, write a quote twice.'
        ) from error


def _records(
    rows: Iterator[tuple[int, list[str]]], header: list[str], columns: dict[str, int], separator: str
) -> Iterator[Record]:
    width = max(index for index, title in enumerate(header, 1) if title.strip())
    for line, cells in rows:
        if not any(map(str.strip, cells)):
            continue
        record: dict[str, Cell] = {name: cells[at] if at < len(cells) else "" for name, at in columns.items()}
        has_spilled = separator == "," and len(cells) > len(header) and _has_split_price(cells, columns)
        if has_spilled or any(map(str.strip, cells[width:])):  # They have all moved along, so none can be trusted.
            record = {
                "row": Unreadable(f"has more cells than the header. Put quotes round text with {separator!r} in it.")
            }
        yield line, record


def _has_split_price(cells: list[str], columns: dict[str, int]) -> bool:
    """An unquoted 12,50 would be a price of 12, and a description or variant of 50."""
    at = columns.get("price")
    if at is None or at + 1 not in {columns.get("description"), columns.get("variant")}:
        return False
    return bool(_SPLIT_PRICE.fullmatch(",".join(cells[at : at + 2])))
