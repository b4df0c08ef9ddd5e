"""`demo_sale`'s options for what a sale costs."""

import re
from argparse import ArgumentTypeError
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.db import transaction

from shop.catalog.money import PriceInput
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.pricing.notices import read_rates
from shop.sales.countries import countries
from shop.sales.models import Sale

NUMBER = r"([0-9]{1,15}(?:\.[0-9]{1,15})?)"


def add_pricing_options(parser: CommandParser) -> None:
    parser.add_argument("--price", default=1999, type=_amount, help="of each offer, such as 20.00")
    for name, shape, kind, meaning in (
        ("--discount", "CODE:PERCENT:USES", _discount, "a code for that many orders"),
        ("--shipping", "COUNTRY:AMOUNT", _shipping, "what it costs to ship there"),
        ("--tax", "COUNTRY:PERCENT", _tax, "included in prices and shipping there"),
    ):
        parser.add_argument(name, metavar=shape, type=kind, action="append", default=[], help=f"{meaning}; repeatable")


def save_pricing(sale: Sale, options: dict[str, Any]) -> None:
    for option in ("discount", "shipping", "tax"):
        for row in options[option]:
            row.sale = sale
            try:
                row.full_clean()
            except ValidationError as error:
                raise CommandError(f"--{option}: {' '.join(error.messages)}") from error
            row.save()
    transaction.on_commit(read_rates)


def _discount(text: str) -> DiscountCode:
    code, percent, uses = _parts(text, rf"(.+):{NUMBER}:([0-9]{{1,9}})", "SAVE10:10:100")
    return DiscountCode(code=code, percent=Decimal(percent), max_uses=int(uses), uses_per_customer=None)


def _shipping(text: str) -> ShippingRate:
    country, amount = _parts(text, rf"(.+):{NUMBER}", "AU:15.00")
    return ShippingRate(name=f"Demo {country}", countries=[_country(country)], fee=_amount(amount))


def _tax(text: str) -> TaxRate:
    country, percent = _parts(text, rf"(.+):{NUMBER}", "GB:20")
    return TaxRate(name="tax", country=_country(country), percent=Decimal(percent))


def _parts(text: str, pattern: str, example: str) -> tuple[str, ...]:
    if not (found := re.fullmatch(pattern, text)):
        raise ArgumentTypeError(f"must look like {example}")
    return found.groups()


def _country(text: str) -> str:
    if text.upper() not in countries():
        raise ArgumentTypeError(f"{text} is not a country's ISO code, such as AU")
    return text.upper()


def _amount(text: str) -> int:
    # Zeros at the end are harmless, so 20.00 will do in a currency with no decimals.
    try:
        return PriceInput().clean(re.sub(r"(\.[0-9]*?)0+$", r"\1", text)) or 0
    except ValidationError as error:
        raise ArgumentTypeError(f"{text}: {error.messages[0]}") from error
