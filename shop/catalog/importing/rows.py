"""One row for each variant, with what its line takes from its product's, and a word on whatever is left out."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass

from shop.catalog.models import DESCRIPTION_LENGTH, NAME_LENGTH, SKU_LENGTH, VARIANT_LENGTH
from shop.catalog.money import LARGEST_PRICE
from shop.catalog.slugs import slug_of

from .cells import folded
from .entries import Entries, Entry
from .problems import Problem, quoted
from .shapes import MAY_BE_UNPRICED, PARENTS, is_filler

LENGTHS = {"sku": SKU_LENGTH, "name": NAME_LENGTH, "variant": VARIANT_LENGTH, "description": DESCRIPTION_LENGTH}
LINES_LISTED, PROBLEMS_LISTED = 20, 1000
SUMS = {"total", "totals", "sum", "tổng", "tổng cộng"}  # A last row, and no product.
MADE = "There is no SKU on {}, so one was made from the name."
UNPRICED = "There is no price on {}, so nothing was taken from there."
PARENT = "The SKU on {} is that of a product with variants. Only its variants' are kept."
CHOICES = "The options on {} have no rows of their own, so each such product is one variant at one price."
SKIPPED = "For the problems below, nothing was taken from {}."
_UUID = re.compile(r"_?\w{8}(-\w{4}){3}-\w{12}")


@dataclass(slots=True)
class Row:
    """None stands for what the file does not say."""

    line: int
    sku: str
    name: str | None = None
    variant: str | None = None
    description: str | None = None
    price: int | None = None
    product: int | None = None  # The same for a product's rows, if the file itself ties them together.
    markup: str = ""  # The description as written, if that was HTML and the file may be our own export.


class Rows:
    def __init__(self, entries: Entries) -> None:
        self.entries, self.is_export = entries, entries.is_export
        self.columns = set(entries.kinds.values()) & {*LENGTHS, "price", "summary"}
        self.good: list[Row] = []
        self.problems: list[Problem] = []
        self.skipped: list[Problem] = []
        self.remarks: dict[str, list[int]] = defaultdict(list)
        self.lines: dict[object, int] = {}
        self.doubted: set[int] = set()  # The first of two lines with one SKU.
        for entry in entries.all:
            row = self._check(entry, self._row(entry)) if self._is_sold(entry) else None
            self.problems += [Problem(entry.line, cause) for cause in entry.faults.values()]
            if row and not entry.faults:
                self.good.append(row)

    def leave_out_bad_ones(self) -> None:
        """Of two rows with one SKU both go, since either may be the wrong one."""
        self.good = [row for row in self.good if row.line not in self.doubted]
        self.skipped, self.problems = sorted(self.problems), []
        if lines := self.doubted | {problem.line for problem in self.skipped}:
            self.remarks[SKIPPED] = sorted(lines)

    def notes(self) -> list[str]:
        notes = []
        if count := len(self.entries.pictures):
            were = "1 picture was" if count == 1 else f"{count:,} pictures were"
            notes.append(
                f"{were} left out: none is fetched from an address in a file. Add them on the products' pages."
            )
        notes += [remark.format(_listed(lines)) for remark, lines in self.remarks.items()]
        if self.skipped:
            notes.append("\n".join(map(str, self.skipped[:PROBLEMS_LISTED])))
        return notes

    def _is_sold(self, entry: Entry) -> bool:
        if "row" in entry.faults:
            return False
        if entry.is_parent or entry.kind in PARENTS:
            if entry.sku or not entry.is_parent:
                self.remarks[PARENT if entry.is_parent else UNPRICED].append(entry.line)
            return False
        if entry.kind == "rule":
            if not is_filler(entry):
                entry.fault("row", "is a rule that changes a price. Write the price on its variants' rows instead.")
            return False
        if is_filler(entry) and (entry.head or not entry.name) and (self.is_export or entry.has_pictures):
            return False
        if "price" in self.columns and entry.kind in MAY_BE_UNPRICED and _price(entry) is None and not entry.faults:
            self.remarks[UNPRICED].append(entry.line)  # It was not for sale in the shop that it comes from.
            return False
        return True

    def _row(self, entry: Entry) -> Row:
        head = entry.head or entry
        row = Row(entry.line, entry.sku, price=_price(entry))
        # A variation's own name is not its product's, so without its parent it can only update a known SKU.
        if entry.head or entry.kind != "variation":
            row.name = head.name if "name" in self.columns else None
            if self.columns & {"description", "summary"}:
                row.description, row.markup = head.description, head.markup
        row.variant = entry.variant or (entry.attributes if entry.head else "")
        if entry.has_choices or (entry.kind == "product" and ";" in row.variant):
            self.remarks[CHOICES].append(entry.line)
            row.variant = ""
        if not row.variant and entry.head and entry.parent and entry.name != head.name:
            row.variant = entry.name.removeprefix(head.name).strip(" -,")
        if not row.variant and "variant" not in self.columns:
            row.variant = None
        if head.handle or head.parent or head.is_parent:
            row.product = head.line
        is_exported = self.is_export or head.kind in {"product", *MAY_BE_UNPRICED}
        may_lack_sku = (is_exported or "sku" not in self.columns) and "sku" not in entry.faults
        if not row.sku and may_lack_sku and row.name and folded(row.name) not in SUMS:
            row.sku = _made_sku(entry, row)
            self.remarks[MADE].append(entry.line)
        return row

    def _check(self, entry: Entry, row: Row) -> Row:
        for column, most in LENGTHS.items():
            text = getattr(row, column)
            if text == "" and column in {"sku", "name"}:
                entry.fault(column, "is empty.")
            elif text and len(text) > most:
                entry.fault(column, f"has {len(text):,} characters, and may have {most:,}.")
        if entry.head and entry.head.faults.keys() & {"currency", "row"}:
            entry.fault("row", f"belongs to line {entry.head.line}, which has a problem.")
        if row.price is None and "price" in self.columns:
            entry.fault("price", "is empty.")
        elif row.price and not 0 <= row.price <= LARGEST_PRICE:
            entry.fault("price", "is out of range with its surcharge.")
        if entry.has_choices and "," in row.sku:
            cause = "is a list, and the file does not say which option or price each has. Give each a row of its own."
            entry.fault("sku", f"{quoted(row.sku)} {cause}")
        if row.sku and (first := self.lines.setdefault(row.sku, row.line)) != row.line:
            entry.fault("sku", f"{quoted(row.sku)} is on line {first} too.")
            self.doubted.add(first)
        elif row.product and row.name:
            key = row.product, folded(row.variant or "")
            if (first := self.lines.setdefault(key, row.line)) != row.line:
                entry.fault("variant", f"has the same name as that on line {first}, which is of the same product.")
        return row


def _price(entry: Entry) -> int | None:
    """A variant with none of its own has its parent's, but never that of the variant above it."""
    amounts = entry.amounts
    inherits = entry.head and entry.head.is_parent and "price" not in entry.faults and entry.kind != "variation"
    price = amounts.get("price", entry.head.amounts.get("price") if entry.head and inherits else None)
    return None if price is None else int(price) + int(amounts.get("surcharge", 0)) - int(amounts.get("reduction", 0))


def _made_sku(entry: Entry, row: Row) -> str:
    """The same in every export of that shop, and never one that a person would have chosen for something else."""
    product = (entry.head or entry).handle or row.name
    digest = hashlib.sha256(repr((product, row.variant or "", entry.id)).encode()).hexdigest()
    words = _UUID.sub("", f"{product} {row.variant or ''}")
    return f"{slug_of(words) or 'sku'}-{digest[:8]}"


def _listed(lines: list[int]) -> str:
    if len(lines) == 1:
        return f"line {lines[0]}"
    return f"{len(lines):,} lines ({', '.join(map(str, lines[:LINES_LISTED]))}{'…' if lines[LINES_LISTED:] else ''})"
