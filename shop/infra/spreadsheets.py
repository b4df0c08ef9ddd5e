"""CSV for spreadsheets: it opens with its accents intact, and no text in it runs as a formula."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

BOM = "\ufeff"

# Text that has apostrophes before such a sign gets one more, so that `unguard` always knows which one is ours.
_FORMULA = re.compile(r"'*(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])")
# With semicolons and tabs, at which a spreadsheet may split too, and a first space, which a reader may skip.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|^ ')


def csv_lines(rows: Iterable[Iterable[object]], *, bom: bool = True) -> Iterator[str]:
    """One string for each row, to be sent as UTF-8. Numbers stay numbers, and None is an empty cell."""
    start = BOM if bom else ""  # Without it, Excel reads the file in the computer's old code page.
    for row in rows:
        yield f"{start}{','.join(map(_cell, row))}\r\n"
        start = ""


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float | Decimal):
        return format(value, "f") if isinstance(value, Decimal) else str(value)
    text = guard(str(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
