"""Keep `CURRENCY` and the stored prices in step."""

import sys
from decimal import Decimal

from babel.numbers import get_currency_precision
from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Model, Value
from django.db.models.functions import Round

from shop.catalog.currency import currency_mismatch, stored_currency
from shop.catalog.models import Import, PriceCurrency, Variant
from shop.catalog.money import LARGEST_PRICE
from shop.demo.showcase import is_untouched
from shop.pricing.models import DiscountCode, ShippingRate
from shop.pricing.notices import read_rates
from shop.sales.models import Offer, Sale

PRICES: list[tuple[type[Model], str]] = [
    (Variant, "list_price"),
    (Offer, "price"),
    (Sale, "shipping_fee"),
    (ShippingRate, "fee"),
    (ShippingRate, "free_from"),
    (DiscountCode, "amount"),
]


class CannotConvert(Exception):
    pass


def check_currency() -> None:
    """A shop with no prices of its own simply takes the setting."""
    if not currency_mismatch():
        PriceCurrency.objects.get_or_create(defaults={"code": settings.CURRENCY})
    elif not any(model._default_manager.exists() for model in dict(PRICES)) or (settings.DEMO_MODE and is_untouched()):
        PriceCurrency.objects.update(code=settings.CURRENCY)
    else:
        sys.exit(currency_mismatch())


def change_currency(code: str, *, rate: Decimal) -> int:
    """Convert every price, and pause the sales for staff to look them over. Returns how many were paused."""
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        models: list[type[Model]] = [PriceCurrency, Import, *dict(PRICES)]
        tables = ", ".join(model._meta.db_table for model in models)
        cursor.execute(f"LOCK TABLE {tables} IN SHARE ROW EXCLUSIVE MODE")  # Against edits, and a second run.
        if (old := stored_currency()) == code:
            raise CannotConvert(f"The prices are in {code} already.")
        factor = rate.scaleb(get_currency_precision(code) - get_currency_precision(old))
        for model, field in PRICES:
            converted = Round(F(field) * Value(factor))
            priced = model._default_manager.filter(**{f"{field}__gt": 0})
            if priced.alias(new=converted).exclude(new__range=(1, LARGEST_PRICE)).exists():
                raise CannotConvert(f"At that rate a price would be 0, or too large. Give the {code} for one {old}.")
            priced.update(**{field: converted})
        Import.objects.filter(outcome="").delete()  # A preview holds prices that were read in the old currency.
        PriceCurrency.objects.update_or_create(defaults={"code": code})
        transaction.on_commit(read_rates)
        return Sale.objects.unfinished().update(paused=True)
