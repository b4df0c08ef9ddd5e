"""Money is an integer of a currency's smallest unit. Only people see decimals."""

from decimal import Decimal
from functools import lru_cache
from typing import Any, cast

from babel.numbers import format_currency, get_currency_precision
from django import forms
from django.conf import settings
from django.db import models
from django.utils.translation import get_language, to_locale

# Far above any price, and low enough that no order's total overflows a bigint.
LARGEST_PRICE = 10**12


def to_decimal(amount: int, currency: str) -> Decimal:
    return Decimal(amount).scaleb(-get_currency_precision(currency))


def format_money(amount: int, currency: str = "") -> str:
    """As readers of the active language write it."""
    return _format(amount, currency or settings.CURRENCY, get_language() or "en")


@lru_cache(maxsize=1024)  # A sale has few prices, and Babel is slow.
def _format(amount: int, currency: str, language: str) -> str:
    return format_currency(to_decimal(amount, currency), currency, locale=to_locale(language))


class DecimalInput(forms.DecimalField):
    def to_python(self, value: Any) -> Any:
        # Django checks this only later, after `has_changed` has compared it, which `sNaN` does not survive.
        if isinstance(number := cast(Any, super().to_python(value)), Decimal) and not number.is_finite():
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return number


class PriceInput(DecimalInput):
    """Shows 1250 as 12.50, and reads it back."""

    def __init__(self, **options: Any) -> None:
        largest = to_decimal(LARGEST_PRICE, settings.CURRENCY)
        places = get_currency_precision(settings.CURRENCY)
        options.update(min_value=0, max_value=largest, decimal_places=places)
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return to_decimal(value, settings.CURRENCY) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        return None if amount is None else int(amount.scaleb(self.decimal_places))


class PriceField(models.PositiveBigIntegerField):
    def formfield(self, *args: Any, **options: Any) -> forms.Field | None:
        options["form_class"] = PriceInput
        return super().formfield(*args, **options)
