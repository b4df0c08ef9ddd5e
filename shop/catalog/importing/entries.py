"""What one line of a file says, before its neighbours are looked at."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from django.conf import settings

from .cells import Cell, Number, as_sku, as_text, folded, without_apostrophe
from .columns import LABELS, Header
from .markup import plain_text, unescaped
from .prices import Prices, is_our_currency
from .problems import BadCell, quoted

NO_OPTION = {"", "Default Title", "Default option value"}
_PICTURE = re.compile(r"https?://[^\s,;|]+|(?<![^\s,;|])[^\s,;|]+\.(?:jpe?g|png|gif|webp|avif|heic)\b", re.IGNORECASE)
_OPTIONS_AS_NAME = re.compile(r"\[[A-Z]{1,2}\][^=]+=")  # [RB]Size=Small


@dataclass(slots=True, eq=False)
class Entry:
    line: int
    sku: str = ""
    name: str = ""
    variant: str = ""
    description: str = ""
    markup: str = ""  # The description as written, if that was HTML.
    amounts: dict[str, int | str] = field(default_factory=dict)  # Text until the file's decimal mark is known.
    handle: str = ""
    id: str = ""
    parent: str = ""
    children: str = ""
    kind: str = ""
    attributes: str = ""  # A variation's options, but on other rows mere facts about the product.
    has_choices: bool = False
    has_pictures: bool = False
    faults: dict[str, str] = field(default_factory=dict)  # By column.
    # What `shapes.py` finds.
    head: "Entry | None" = None  # The line that names its product, if that is another.
    is_parent: bool = False  # It stands for its variants, and is not one itself.

    def fault(self, column: str, cause: object) -> None:
        self.faults.setdefault(column, f"The {LABELS.get(column, column)} {cause}")


class Entries:
    def __init__(self, header: Header) -> None:
        self.header, self.is_export = header, header.is_export
        self.kinds = {column: column.partition(" ")[0] for column in header.found} | {"row": "row"}
        self.prices = Prices()
        self.pictures: set[str] = set()
        self.all: list[Entry] = []

    def add(self, line: int, cells: dict[str, Cell]) -> None:
        if self._is_header(cells):  # Files that were joined together repeat it.
            return
        entry, series = Entry(line), defaultdict[str, list[str]](list)
        for column, cell in cells.items():
            if cell != "":
                try:
                    self._read(entry, self.kinds[column], cell, series)
                except BadCell as error:
                    entry.fault("variant" if " " in column else column, error)
        if _OPTIONS_AS_NAME.match(entry.name) and entry.kind:
            series["option"], entry.name = unpacked(entry.name), ""
        entry.variant = entry.variant or variant_name(series["option"] or series["trait"])
        entry.attributes = variant_name(series["attribute"]).replace("\\,", ",")
        entry.has_choices = bool(series["choices"])
        self._describe(entry, entry.description or "".join(series["summary"]))
        self.all.append(entry)

    def settle_prices(self) -> None:
        for entry in self.all:
            for column, amount in list(entry.amounts.items()):
                try:
                    entry.amounts[column] = self.prices.settle(amount) if isinstance(amount, str) else amount
                except BadCell as error:
                    entry.fault(column, error)
                    del entry.amounts[column]

    def _is_header(self, cells: dict[str, Cell]) -> bool:
        titles, found = self.header.titles, self.header.found
        return "row" not in cells and all(
            isinstance(cell, str) and cell.strip().lower() == titles[found[column]].lower()
            for column, cell in cells.items()
        )

    def _read(self, entry: Entry, column: str, cell: Cell, series: dict[str, list[str]]) -> None:
        if column == "picture":
            self.pictures.update(found := _PICTURE.findall(cell) if isinstance(cell, str) else [])
            entry.has_pictures |= bool(found)
        elif not (text := as_sku(cell) if column == "sku" else as_text(cell)):
            return
        elif column == "surcharge" and text.startswith(("-", "\u2212")):
            less = Number(-cell.value, cell.format) if isinstance(cell, Number) else text[1:]
            entry.amounts["reduction"] = self.prices.read(less)
        elif column in {"price", "surcharge"}:
            entry.amounts[column] = self.prices.read(cell)
        elif column == "currency":
            if not is_our_currency(text):
                raise BadCell(f"{quoted(text)} is not the shop's, {settings.CURRENCY}.")
        elif column == "kind":
            entry.kind = folded(text).partition(",")[0]  # As in “variation, virtual”.
        elif column in {"id", "handle"}:
            setattr(entry, column, folded(text).removesuffix(".0"))  # A spreadsheet may write 7 as 7.0.
        elif column == "options":
            series["option"] += unpacked(text)
        elif column in {"option", "attribute", "choices", "trait", "summary"}:
            series[column].append(text)
        else:
            setattr(entry, column, unescaped(text) if column == "name" and self.is_export else text)

    def _describe(self, entry: Entry, text: str) -> None:
        if self.is_export:  # WooCommerce, among others, writes a line break as \n.
            text = re.sub(r"\n?\\n", "\n", text).strip()
        entry.description = plain_text(text) if "<" in text or "&" in text else text
        if entry.description != text and not self.is_export:
            entry.markup = text


def variant_name(options: list[str]) -> str:
    values = (re.sub(r"^#\w{6}:|:#\w+$|\[#.*", "", each.strip()) for each in options)  # Without a swatch's colour.
    return ", ".join(without_apostrophe(unescaped(value)) for value in values if value not in NO_OPTION)


def unpacked(options: str) -> list[str]:
    """From `S|Red`, from `size=S,color=Red`, and from `Type=Swatch|Name=Size|Value=S`."""
    return (
        re.findall(r"\|Value=(.*?)(?=Type=|\||$)", options) or re.findall(r"=([^,;|]*)", options) or options.split("|")
    )
