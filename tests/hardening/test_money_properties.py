"""Money in every currency that Babel knows."""

import re
from decimal import Decimal

import pytest
from babel.numbers import get_currency_precision, list_currencies
from django.core.exceptions import ValidationError
from django.test import override_settings
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from shop.catalog.money import LARGEST_PRICE, PriceInput, format_money, to_decimal
from shop.payments.gateways import GatewayError
from shop.payments.gateways.stripe_checkout.amounts import DECIMALS, from_stripe, to_stripe
from tests.catalog.files import read

EVERY_CURRENCY = sorted(list_currencies())
# One for each pair of our digits and Stripe's, since most currencies have two of each.
KINDS = {(get_currency_precision(code), DECIMALS.get(code, 2)): code for code in EVERY_CURRENCY}
CURRENCIES = st.sampled_from(sorted(KINDS.values())) | st.sampled_from(EVERY_CURRENCY)
PRICES = st.integers(0, LARGEST_PRICE)
TOTALS = st.integers(0, 2**63 - 1)


def imported(*prices):
    return read("sku\tprice\n" + "".join(f"{number}\t{price}\n" for number, price in enumerate(prices)))


def test_every_currency_keeps_its_smallest_unit_and_its_largest_price(settings):
    for settings.CURRENCY in EVERY_CURRENCY:
        field, amounts = PriceInput(), [0, 1, 1250, LARGEST_PRICE]
        typed = [str(field.prepare_value(amount)) for amount in amounts]
        assert [field.clean(text) for text in typed] == amounts, settings.CURRENCY
        assert [row[4] for row in imported(*typed)] == amounts, settings.CURRENCY


@given(CURRENCIES, PRICES)
def test_a_price_comes_back_from_a_form_unchanged(currency, amount):
    with override_settings(CURRENCY=currency):
        shown = str(PriceInput().prepare_value(amount))
        assert PriceInput().clean(shown) == amount
        assert not PriceInput().has_changed(amount, shown)
        assert PriceInput().has_changed(amount + 1, shown)


@given(CURRENCIES, st.text("0123456789.-+eE_ ,") | st.decimals().map(str) | st.text())
def test_whatever_is_typed_is_taken_exactly_or_refused(currency, typed):
    with override_settings(CURRENCY=currency):
        try:
            amount = PriceInput().clean(typed)
        except ValidationError:
            return
    assert 0 <= amount <= LARGEST_PRICE
    assert to_decimal(amount, currency) == Decimal(typed)


@given(CURRENCIES, TOTALS, st.sampled_from([("en", "."), ("vi", ",")]))
def test_an_amount_is_shown_with_every_digit_and_its_currencys_decimals(currency, amount, written_in):
    (language, mark), places = written_in, get_currency_precision(currency)
    with translation.override(language):
        number = re.search(r"\d([\d.,]*\d)?", format_money(amount, currency))[0]
    assert int(re.sub(r"\D", "", number)) == amount
    assert len(number.partition(mark)[2]) == places


@given(CURRENCIES, PRICES, st.sampled_from(["en", "vi"]))
def test_a_price_copied_from_a_page_is_imported_as_itself_or_called_doubtful(currency, amount, language):
    with override_settings(CURRENCY=currency), translation.override(language):
        result = imported(format_money(amount))
    assert "could mean" in result if isinstance(result, str) else result[0][4] == amount


@given(CURRENCIES, TOTALS)
def test_stripe_is_asked_for_the_same_money_or_not_at_all(currency, amount):
    in_stripes_unit = to_decimal(amount, currency).scaleb(DECIMALS.get(currency, 2))
    if in_stripes_unit % 1:
        with pytest.raises(GatewayError, match="exactly"):
            to_stripe(amount, currency)
    else:
        assert to_stripe(amount, currency) == in_stripes_unit
        assert from_stripe(to_stripe(amount, currency), currency) == amount


@given(CURRENCIES, TOTALS)
def test_what_stripe_reports_is_never_taken_for_more_than_it_is(currency, reported):
    ours, worth = from_stripe(reported, currency), Decimal(reported).scaleb(-DECIMALS.get(currency, 2))
    assert type(ours) is int
    assert to_decimal(ours, currency) <= worth < to_decimal(ours + 1, currency)
