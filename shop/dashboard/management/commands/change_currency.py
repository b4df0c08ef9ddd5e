from argparse import ArgumentTypeError
from contextlib import suppress
from decimal import Decimal
from typing import Any

from babel.numbers import is_currency
from django.core.management import BaseCommand, CommandError, CommandParser

from shop.dashboard.currency import CannotConvert, change_currency


class Command(BaseCommand):
    help = "Convert every price and shipping fee, and pause the sales. Orders keep their own currency."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("code", type=_code, help="the new currency, such as JPY")
        parser.add_argument("--rate", required=True, type=_rate, help="how much of it for one of the old, such as 150")

    def handle(self, *args: Any, code: str, rate: Decimal, **options: Any) -> None:
        try:
            paused = change_currency(code, rate=rate)
        except CannotConvert as error:
            raise CommandError(f"Nothing was changed. {error}") from None
        self.stdout.write(f"The prices are now in {code}. Sales paused: {paused}.")
        self.stdout.write(f"Set CURRENCY={code} and restart the shop. Then look the prices over, and resume each sale.")


def _code(text: str) -> str:
    if not is_currency(text.upper()):
        raise ArgumentTypeError("must be an ISO 4217 code, such as USD, EUR or VND")
    return text.upper()


def _rate(text: str) -> Decimal:
    with suppress(ArithmeticError):
        if Decimal("1e-9") <= Decimal(text) <= 10**9:
            return Decimal(text)
    raise ArgumentTypeError("must be a number above 0, with a point for decimals, such as 150 or 0.92")
