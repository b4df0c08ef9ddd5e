"""Recognise the header row, however its columns are spelled and ordered."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from babel.numbers import is_currency
from django.conf import settings

from .cells import Cell
from .limits import HEADER_WITHIN
from .prices import is_our_currency
from .problems import BadFile, quoted

# Each column's own name comes first, and wins over the others.
NAMES = {
    "sku": ["sku", "variantsku", "productsku", "mãsku"],
    "name": ["name", "productname", "product", "title", "tênsảnphẩm", "tên"],
    "variant": ["variant", "variantname", "phânloại"],
    "description": ["description", "productdescription", "môtả"],
    "price": ["price", "listprice", "unitprice", "variantprice", "giá"],
    "currency": ["currency"],  # Only checked.
}
NO_HEADER = (
    f"There is no header in the first {HEADER_WITHIN} lines. "
    "One row must name the columns: sku, and one or more of name, variant, description and price."
)
_PRICE_IN = re.compile(r"(.+?)[\s_(\[]+(?:in )?([a-z]{3}|[$€£¥₫])[)\]]?")

type Record = tuple[int, dict[str, Cell]]  # A line's number, and its cells by column.


@dataclass
class Table:
    records: Iterator[Record]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    """All that the readers need to know about a kind of file."""

    rows_are: str
    is_header: Callable[[Mapping[int, Cell]], bool]
    find_columns: Callable[[Mapping[int, Cell], list[str]], dict[str, int]]
    no_header: str


def is_header(cells: Mapping[int, Cell]) -> bool:
    words = {_word(cell) for cell in cells.values() if isinstance(cell, str)}
    found = {column for column, names in NAMES.items() if words.intersection(names)}
    return "sku" in found and len(found) > 1


def find_columns(header: Mapping[int, Cell], notes: list[str]) -> dict[str, int]:
    """Where each of our columns is."""
    titles = {index: cell.strip() for index, cell in header.items() if isinstance(cell, str) and cell.strip()}
    words = {index: _word(title) for index, title in titles.items()}
    columns = {}
    for column, names in NAMES.items():
        found = [index for index, word in words.items() if word == column]
        found = found or [index for index, word in words.items() if word in names]
        if len(found) > 1:
            both = " and ".join(quoted(titles[index]) for index in found[:2])
            raise BadFile(f"The header has two columns for the {column}: {both}. Remove one.")
        if found:
            columns[column] = found[0]
    if "price" in columns:
        _check_currency(titles[columns["price"]])

    others = [title for index, title in titles.items() if index not in columns.values()]
    for title in others:  # Or a slip in the header would quietly leave that column as it was.
        if meant := difflib.get_close_matches(_word(title), NAMES.keys() - columns.keys() - {"currency"}, cutoff=0.8):
            raise BadFile(f"Is the column {quoted(title)} the {meant[0]}? Name it “{meant[0]}”, or remove it.")
    if others:
        notes.append(f"These columns were left out: {', '.join(map(quoted, others[:20]))}.")
    return columns


PRODUCTS = Layout("products", is_header, find_columns, NO_HEADER)


def _word(title: str) -> str:
    title = _plain(title)
    if _currency_in(title):
        return "price"
    return re.sub(r"[\W_]", "", title)


def _plain(title: str) -> str:
    return unicodedata.normalize("NFKC", title[:100]).strip().casefold()


def _currency_in(title: str) -> str:
    """As in "Price (USD)"."""
    match = _PRICE_IN.fullmatch(title)
    if not match or re.sub(r"[\W_]", "", match[1]) not in NAMES["price"]:
        return ""
    return match[2].upper() if len(match[2]) == 1 or is_currency(match[2].upper()) else ""


def _check_currency(title: str) -> None:
    if (currency := _currency_in(_plain(title))) and not is_our_currency(currency):
        raise BadFile(f"The column {quoted(title)} is not in the shop's currency, {settings.CURRENCY}.")
