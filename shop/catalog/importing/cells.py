"""What a cell can hold, and the text that a person sees in it."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from shop.infra.spreadsheets import unguard

from .problems import BadCell, quoted

_EDGES = " \t\n\u00a0\u200b\u202f\u3000\ufeff"
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How some programs stop Excel from dropping zeros.
_REWRITTEN = re.compile(r"\d[.,]\d+E\+\d\d|\d{3,}[.,]00?|\d{1,3}([,\xa0\u202f]\d{3})+")  # 1.2E+11, 1001.0, 1,001
_MASK_PART = re.compile(r'"([^"]*)"|\\(.)|(0)|([- ()/])')
EXACT_DIGITS = 15  # Spreadsheets keep no more of a number.


class Number(NamedTuple):
    value: Decimal
    format: str


class Unreadable(NamedTuple):
    reason: str


type Cell = str | Number | Unreadable


def tidy(text: str) -> str:
    """Without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")).strip(_EDGES)


def folded(name: str) -> str:
    """Names that people would take for the same have the same fold."""
    return " ".join(unicodedata.normalize("NFKC", tidy(name)).casefold().split())


def as_text(cell: Cell) -> str:
    if isinstance(cell, Unreadable):
        raise BadCell(cell.reason)
    if isinstance(cell, Number):
        return _as_shown(cell)
    if "\0" in cell:
        raise BadCell("has a NUL character.")
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return tidy(kept[1] if kept else unguard(cell))


def as_sku(cell: Cell) -> str:
    if isinstance(cell, Number) and (abs(cell.value) >= 10**EXACT_DIGITS or cell.value % 1):
        raise BadCell(f"{cell.value:f} is stored as a number, which loses digits. Format it as text and retype it.")
    return as_text(cell)


def without_apostrophe(text: str) -> str:
    """Shopify writes 007 as '007, to keep it text in a spreadsheet."""
    return text[1:] if text.startswith("'") and re.fullmatch(r"'\d[\d.,/ Ee+-]*", text) else text


def check_new_sku(sku: str) -> None:
    if _REWRITTEN.fullmatch(sku):
        raise BadCell(
            f"The SKU {quoted(sku)} looks like a number that a spreadsheet rewrote. Format the column as text."
        )
    if not sku.isprintable():
        raise BadCell(f"The SKU {quoted(sku)} has a line break or an invisible character in it.")


def _as_shown(number: Number) -> str:
    """With the format 00000, 42 is shown as 00042. With "AB-"000, as AB-042."""
    value, mask = number.value, number.format.partition(";")[0]
    if mask.endswith("%"):
        return f"{(value * 100).normalize():f}%"
    if decimals := re.fullmatch(r"(0+)\.(0+)", mask):
        return f"{value:0{len(mask)}.{len(decimals[2])}f}"
    parts = _MASK_PART.findall(mask)
    places = sum(bool(zero) for _, _, zero, _ in parts)
    if not places or _MASK_PART.sub("", mask) or value < 0 or value != int(value):
        return f"{value:f}"
    padded = f"{int(value):0{places}d}"
    extra = len(padded) - places
    digits = iter([padded[: extra + 1], *padded[extra + 1 :]])
    return "".join(next(digits) if zero else text + escaped + sign for text, escaped, zero, sign in parts)
