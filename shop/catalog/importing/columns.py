"""Recognise the header row, and which column is which. Where that is in doubt, ask."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from django.conf import settings

from .cells import Cell, folded
from .limits import HEADER_WITHIN
from .names import ANY_PRICE, COST, LESSER_NAMES, NAMES, SERIES, SHAPES, currencies_in, word_of
from .prices import is_our_currency
from .problems import BadFile, quoted

NO_HEADER = (
    f"There is no header in the first {HEADER_WITHIN} lines. "
    "One row must name the columns: sku, and one or more of name, variant, description and price."
)
LABELS = {column: column for column in NAMES} | {"sku": "SKU"}
MOST_LISTED = 200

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


class Question(BadFile):
    """The file can be read once someone has said which column is which."""

    def __init__(self, header: "Header") -> None:
        super().__init__(" ".join(header.doubts.values()))
        self.header = header


@dataclass
class Header:
    """A catalogue's columns. An answer is a column's title, or its number as `#3`, or empty for none."""

    answers: Mapping[str, str] = field(default_factory=dict)
    titles: dict[int, str] = field(default_factory=dict)  # By number, from 1.
    found: dict[str, int] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    _words: dict[int, str] = field(default_factory=dict)

    def layouts(self) -> list[Layout]:
        """A row of titles that we know is surer than any row of words, which may be a heading above it."""
        return [Layout("products", test, self._find, NO_HEADER) for test in (self._is_known, _is_all_words)]

    def has(self, *kinds: str) -> bool:
        return any(column.partition(" ")[0] in kinds for column in self.found)

    @property
    def is_export(self) -> bool:
        """From another shop, which may have had no need of SKUs."""
        return self.has("handle", "parent", "children", "option", "options", "attribute", "choices")

    def _is_known(self, cells: Mapping[int, Cell]) -> bool:
        words = {word_of(cell) for cell in cells.values() if isinstance(cell, str)} - {""}
        known = {column for column, names in NAMES.items() if any(re.fullmatch(names, word) for word in words)}
        known |= {column for column, answer in self.answers.items() if word_of(answer) in words}
        has_price = any(re.fullmatch(ANY_PRICE, word) for word in words)
        return "sku" in known and len(words) > 1 and (len(known) > 1 or has_price)

    def _find(self, cells: Mapping[int, Cell], notes: list[str]) -> dict[str, int]:
        first = min(1, *cells)  # A workbook counts from 1, and a CSV file from 0.
        self.titles = {
            at + 1 - first: cell.strip() for at, cell in cells.items() if isinstance(cell, str) and cell.strip()
        }
        self.found = {column: self._answered(column, answer) for column, answer in self.answers.items() if answer}
        self._words = {at: word_of(title) for at, title in self.titles.items()}
        for column in NAMES:
            if column not in self.answers:
                self._choose(column)
        if self.doubts:
            raise Question(self)
        self._find_shapes()
        self._describe(notes)
        return {column: at - 1 + first for column, at in self.found.items()}

    def _answered(self, column: str, answer: str) -> int:
        places = [at for at, title in self.titles.items() if folded(answer) in {folded(title), f"#{at}"}]
        if not places:
            raise BadFile(f"There is no column {quoted(answer)}, only {self._list(list(self.titles))}.")
        if len(places) > 1:
            raise BadFile(f"Several columns are named {quoted(answer)}. Give its number, such as #{places[0]}.")
        return places[0]

    def _free(self, pattern: str) -> list[int]:
        taken = set(self.found.values())
        return [at for at, word in self._words.items() if at not in taken and re.fullmatch(pattern, word)]

    def _choose(self, column: str) -> None:
        places, label = self._free(NAMES[column]), LABELS[column]
        if column == "price":
            places = self._prices(places)
        elif column != "sku":  # Our own name wins, where a wrong choice would do little harm.
            places = self._free(column) or places
        if not places and column == "sku":
            places = self._free(LESSER_NAMES[column])
        if len(places) == 1:
            self.found[column] = places[0]
        elif places:
            count = "two" if len(places) == 2 else "several"
            self.doubts[column] = f"The header has {count} columns for the {label}: {self._list(places)}. Which is it?"
        elif guesses := self._guesses(column):
            listed = self._list(guesses, " or ")
            self.doubts[column] = (
                f"Which column is the {label}: {listed}?" if guesses[1:] else f"Is the column {listed} the {label}?"
            )
        elif column == "sku":
            self.doubts[column] = "Which column is the SKU? If there is none, SKUs are made from the names."

    def _prices(self, named: list[int]) -> list[int]:
        """A unit price may be that of a kilo, so a lesser name counts only if the file has no other price."""
        others = [at for at in self._free(ANY_PRICE) if at not in self._free(COST)]
        if not named and len(others) == 1 and others == self._free(LESSER_NAMES["price"]):
            return others
        ours = [at for at in named if self._is_in_our_currency(at)]
        return ours or (named[:1] if len(named) == len(others) else [])

    def _guesses(self, column: str) -> list[int]:
        """Or a slip in the header, or a name that we do not know, would quietly leave that column as it was."""
        guesses = self._free({"price": ANY_PRICE, "variant": "variants"}.get(column, f"{column}.*"))
        slips = [
            at
            for at in self._free(f".{{{len(column) - 1},{len(column) + 1}}}")
            if difflib.get_close_matches(self._words[at], [column], cutoff=0.8)
        ]
        return sorted({*guesses, *slips})

    def _find_shapes(self) -> None:
        for column, names in SHAPES.items():
            if places := next(filter(None, map(self._free, names.split())), None):
                self.found[column] = places[0]
        for column, names in SERIES.items():
            in_order = sorted(self._free(names), key=lambda at: (len(self._words[at]), self._words[at]))
            self.found |= {f"{column} {at}": at for at in in_order}
        unwanted = {"summary"} if "description" in self.answers else set()
        if self.has("option", "options") or not self.has("name"):
            unwanted.add("trait")
        if "variant" in self.answers:
            unwanted |= {"option", "options", "attribute", "trait"}
        if not self.has("parent"):
            unwanted.add("id")
        self.found = {column: at for column, at in self.found.items() if column.partition(" ")[0] not in unwanted}

    def _describe(self, notes: list[str]) -> None:
        if at := self.found.get("price"):
            title = quoted(self.titles[at])
            if not self._is_in_our_currency(at):
                raise BadFile(f"The column {title} is not in the shop's currency, {settings.CURRENCY}.")
            others = self._free(ANY_PRICE)
            if others or self.is_export:
                instead = f", and not {self._list(others, ' or ')}" if others else ""
                notes.append(f"The list price is the column {title}{instead}. It is read as {settings.CURRENCY}.")
        if others := self._free(".*"):
            notes.append(f"These columns were left out: {self._list(others)}.")

    def _is_in_our_currency(self, at: int) -> bool:
        return all(map(is_our_currency, currencies_in(self.titles[at])))

    def _list(self, places: list[int], joint: str = ", ") -> str:
        more = f" and {len(places) - MOST_LISTED:,} more" if len(places) > MOST_LISTED else ""
        return joint.join(quoted(self.titles[at]) for at in places[:MOST_LISTED]) + more


def _is_all_words(cells: Mapping[int, Cell]) -> bool:
    filled = [cell for cell in cells.values() if not isinstance(cell, str) or cell.strip()]
    return len(filled) > 2 and all(isinstance(cell, str) and re.search(r"[^\W\d]|#", cell) for cell in filled)
