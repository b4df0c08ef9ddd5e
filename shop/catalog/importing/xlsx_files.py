import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import takewhile

from .cells import Cell
from .columns import Layout, Table
from .limits import HEADER_WITHIN, MOST_UNPACKED_MEGABYTES, check_rows
from .problems import BadFile, NoHeader, quoted
from .xlsx_sheets import Sheet, Workbook

# Styles and the like are loaded whole, and take many times their size.
MOST_MEGABYTES_OF_STYLES = 10

warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")  # Of features that we do not need.


def read_xlsx(data: bytes, layout: Layout, *, sheet: str, deadline: float) -> Table:
    notes: list[str] = []
    with _reporting_damage():
        _check_unpacked_size(data)
        chosen = _choose(Workbook(data, deadline).sheets, sheet, layout, notes)
        check_rows(chosen.fewest_rows() - HEADER_WITHIN)
        rows = chosen.rows()
        columns = layout.find_columns(next(cells for _, cells in rows if layout.is_header(cells)), notes)
        records: dict[int, dict[str, Cell]] = {}
        for line, cells in rows:
            records[line] = {name: cells.get(at, "") for name, at in columns.items()}
            check_rows(len(records))
        _fill_merged_cells(chosen, columns, records)
    return Table(((line, records.pop(line)) for line in list(records)), notes)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # From zipfile, the XML parser or openpyxl, which has no error of its own.
        raise BadFile("The file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV.") from error


def _check_unpacked_size(data: bytes) -> None:
    """By the archive's own figures, which is safe: zipfile never unpacks more than they say."""
    parts = zipfile.ZipFile(BytesIO(data)).infolist()
    if (size := sum(part.file_size for part in parts) / 2**20) > MOST_UNPACKED_MEGABYTES:
        raise BadFile(
            f"The workbook unpacks to {size:,.0f} MB, and the limit is {MOST_UNPACKED_MEGABYTES} MB. Split it."
        )
    if any(
        part.filename.endswith("styles.xml") and part.file_size > MOST_MEGABYTES_OF_STYLES * 2**20 for part in parts
    ):
        raise BadFile(f"The workbook has more than {MOST_MEGABYTES_OF_STYLES} MB of styles. Save it as CSV.")


def _choose(sheets: list[Sheet], name: str, layout: Layout, notes: list[str]) -> Sheet:
    if name:
        candidates = [each for each in sheets if each.title.casefold() == name.casefold()]
        if not candidates:
            raise BadFile(f"There is no sheet named {quoted(name)}, only {_titles(sheets)}.")
    else:
        candidates = [each for each in sheets if each.visible]
    found = [each for each in candidates if _has_header(each, layout)]
    if not found:
        raise NoHeader(layout.no_header)
    if len(found) > 1:
        raise BadFile(f"More than one sheet has {layout.rows_are}: {_titles(found)}. Choose the sheet.")
    if len(sheets) > 1:
        notes.append(f"Only the sheet {_titles(found)} was read.")
    return found[0]


def _has_header(sheet: Sheet, layout: Layout) -> bool:
    top = takewhile(lambda row: row[0] <= HEADER_WITHIN, sheet.rows())
    return any(layout.is_header(cells) for _, cells in top)


def _titles(sheets: list[Sheet]) -> str:
    return ", ".join(quoted(each.title) for each in sheets)


def _fill_merged_cells(sheet: Sheet, columns: dict[str, int], records: dict[int, dict[str, Cell]]) -> None:
    """A name that is merged down over its variants' rows is stored in the first of them only."""
    names = {at: name for name, at in columns.items()}
    for column, first, _, last in sheet.merged():
        if column in names and first in records:
            for line in filter(records.__contains__, range(first + 1, last + 1)):
                records[line][names[column]] = records[first][names[column]]
