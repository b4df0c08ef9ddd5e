"""Find the variant that a row means."""

import re
from collections import defaultdict
from collections.abc import Iterable

from shop.catalog.listing import Listed

from .cells import check_new_sku, folded, tidy, without_apostrophe
from .problems import BadCell, quoted
from .rows import Row

_NUMBER = re.compile(r"'?\d+|\d{1,3}([. ]\d{3})+")


class Skus:
    def __init__(self, catalogue: Iterable[Listed], rows: Iterable[Row]) -> None:
        self.exact = {tidy(each.sku): each for each in catalogue}
        self.in_file = {without_apostrophe(row.sku) for row in rows}
        self.alike: dict[str, list[str]] = defaultdict(list)
        for sku in self.exact:
            self.alike[_bare(sku)].append(sku)
        self.lines: dict[int | str, int] = {}

    def find(self, row: Row) -> Listed | None:
        """None if it is new."""
        if row.sku not in self.exact:  # A shop may have stored one with its apostrophe.
            row.sku = without_apostrophe(row.sku)
        found = self.exact.get(row.sku) or self._find_alike(row.sku)
        if (first := self.lines.setdefault(found.id if found else folded(row.sku), row.line)) != row.line:
            raise BadCell(f"The SKU {quoted(row.sku)} is on line {first} too, written a little differently.")
        return found

    def _find_alike(self, sku: str) -> Listed | None:
        alike = self.alike.get(_bare(sku), [])
        same = [each for each in alike if folded(each) == folded(sku)]
        if len(same) > 1:
            raise BadCell(f"The SKU {quoted(sku)} could be {quoted(same[0])} or {quoted(same[1])}.")
        if same:
            return self.exact[same[0]]
        if meant := [each for each in alike if each not in self.in_file and _may_become(each, sku)]:
            raise BadCell(
                f"The SKU {quoted(sku)} may be {quoted(meant[0])}, rewritten by a spreadsheet. "
                "Format the column as text, or list both if they differ."
            )
        check_new_sku(sku)
        return None


def _bare(sku: str) -> str:
    """A number without its leading zeros and thousands separators, and other text without its letter case."""
    return re.sub(r"\D", "", sku).lstrip("0") if _NUMBER.fullmatch(sku) else folded(sku)


def _may_become(known: str, given: str) -> bool:
    return known.isdigit() and (len(known) > len(given) or not given.isdigit())
