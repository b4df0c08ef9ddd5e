"""Read prices as people write them: 1,234.50 or 1.234,50 or $12 or 150.000 ₫. Never guess between two readings."""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_precision, get_currency_symbol
from django.conf import settings

from shop.catalog.money import LARGEST_PRICE, to_decimal

from .cells import Cell, Number, as_text
from .problems import BadCell, quoted

MARKS = {".": ",", ",": "."}  # A decimal mark, and the thousands separator that goes with it.
_PRICE = re.compile(r"([^\d.,]*)([\d.,][\d.,'\u2019 ]*?)(?:[.,]--?)?([^\d.,]*)", re.ASCII)
_NUMBERS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}'\u2019 ])(?:\d{{3}}\2)*\d{{3}}|\d\d?(?:,\d\d)+,\d{{3}})(?:[{mark}](\d*))?"
    )
    for mark, group in MARKS.items()
}
_EXPONENT = re.compile(r"\d([.,]\d{1,20})?[Ee][+-]\d\d", re.ASCII)
_SIGN_IN_FORMAT = re.compile(r'\[\$([^-\]]+)|(?<!\[)([$€£¥₫₹₩])|"\s*([A-Z]{3})\s*"')
_LOCAL_SIGNS = {"VND": {"đ", "vnđ"}, "JPY": {"円"}, "CNY": {"元", "rmb"}}


class Prices:
    """A file's prices. Where one could be read in two ways, as 1,250 can, the others may settle it."""

    def __init__(self) -> None:
        self.places = get_currency_precision(settings.CURRENCY)
        self.largest = to_decimal(LARGEST_PRICE, settings.CURRENCY)
        self.marks_seen: set[str] = set()
        self.three_decimals = self.places == 3

    def read(self, cell: Cell) -> int | str:
        """The amount, or the text of one to be settled once the whole file is read."""
        if isinstance(cell, Number):
            return self._amount(_plain_number(cell), f"{cell.value:f}")
        text = as_text(cell)
        if _EXPONENT.fullmatch(text):
            return self._amount(_unshortened(text), text)
        readings = _readings(text)
        if len(set(readings.values())) > 1:
            return text
        value = next(iter(readings.values()))
        if len(readings) == 1:
            self.marks_seen.update(readings)
            self.three_decimals |= value.as_tuple().exponent == -3
        return self._amount(value, text)

    def settle(self, text: str) -> int:
        readings = _readings(text)
        small, large = sorted(readings.values())
        if len(self.marks_seen) == 1:
            value = readings[next(iter(self.marks_seen))]
            # 1.250 is 1.25 only where three decimals are usual.
            if value == large or self.three_decimals or round(value, self.places) != value:
                return self._amount(value, text)
        elif not self.marks_seen and self.places == 0:  # With no decimals, 150.000 can only be thousands.
            return self._amount(large, text)
        elif not self.marks_seen and self.places == 3 and readings["."] == small:  # As we export it.
            return self._amount(small, text)
        meanings = f"{large.normalize():f} or {small.normalize():f}"
        raise BadCell(f"{quoted(text)} could mean {meanings}. Write it with no thousands separator.")

    def _amount(self, value: Decimal, text: str) -> int:
        if value < 0:
            raise BadCell(f"{quoted(text)} is below zero.")
        if value > self.largest:
            raise BadCell(f"{quoted(text)} is above the highest possible, {self.largest:f}.")
        if round(value, self.places) != value:
            has = f"only {self.places}" if self.places else "none"
            raise BadCell(f"{quoted(text)} has too many decimals: {settings.CURRENCY} has {has}. Round it.")
        return int(value.scaleb(self.places))


def is_our_currency(sign: str) -> bool:
    return _plain(sign) in _signs(settings.CURRENCY)


@cache
def _signs(currency: str) -> set[str]:
    signs = {_plain(get_currency_symbol(currency, locale)) for locale in ("en", "en_CA", "vi")}
    short = {sign[-1] for sign in signs if not sign.rstrip(".")[-1].isalpha()}  # In Canada, CA$ is just $.
    return signs | short | {currency.casefold()} | _LOCAL_SIGNS.get(currency, set())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _with_simple_sign(text: str) -> str:
    """“Cg.” and “F CFA” would be taken apart at the dot and the space, so they give way to the currency's code."""
    for sign in _signs(currency := settings.CURRENCY):
        if "." in sign or " " in sign:
            text = text.replace(sign, currency)
    return text


def _readings(text: str) -> dict[str, Decimal]:
    """What it means with each decimal mark that fits."""
    if not text:
        raise BadCell("is empty.")
    match = _PRICE.fullmatch(_with_simple_sign(_plain(text))) if len(text) < 60 else None
    before, digits, after = match.groups() if match else ("", "", "")
    readings = {
        mark: Decimal(re.sub(r"\D", "", number[1]) + "." + (number[3] or "0"))
        for mark, pattern in _NUMBERS.items()
        if (number := pattern.fullmatch(digits.strip())) and (number[1] or number[3])
    }
    if not readings:
        raise BadCell(f"{quoted(text)} is not a number.")
    if re.search(r"[-(\u2212]", before) or after.strip() == "-":
        raise BadCell(f"{quoted(text)} is below zero.")
    if not all(is_our_currency(sign) for sign in f"{before} {after}".split()):
        raise BadCell(f"{quoted(text)} is not an amount in the shop's currency, {settings.CURRENCY}.")
    return readings


def _unshortened(text: str) -> Decimal:
    value = Decimal(text.replace(",", "."))
    if int(value.as_tuple().exponent) > 0:
        raise BadCell(f"{quoted(text)} was shortened by a spreadsheet, and may have lost digits. Write it in full.")
    return value


def _plain_number(number: Number) -> Decimal:
    if number.format.endswith("%"):
        raise BadCell(f"{quoted(as_text(number))} is a percentage.")
    if (shown := _SIGN_IN_FORMAT.search(number.format)) and not is_our_currency(sign := "".join(shown.groups(""))):
        raise BadCell(f"is shown in {quoted(sign)}, and the shop's currency is {settings.CURRENCY}.")
    return number.value
