import pytest
from django.core.exceptions import ValidationError

from shop.catalog.money import PriceInput, format_money


@pytest.mark.parametrize(
    ("currency", "typed", "amount", "shown"),
    [("USD", "12.50", 1250, "$12.50"), ("VND", "250000", 250000, "₫250,000"), ("KWD", "1.005", 1005, "KWD1.005")],
)
def test_prices_follow_the_currencys_decimals(settings, currency, typed, amount, shown):
    settings.CURRENCY = currency
    assert PriceInput().clean(typed) == amount
    assert str(PriceInput().prepare_value(amount)) == typed
    assert format_money(amount) == shown


@pytest.mark.parametrize("typed", ["12.505", "-1", "NaN", "1e30", "cheap"])
def test_an_impossible_price_is_refused_and_never_rounded(typed):
    with pytest.raises(ValidationError):
        PriceInput().clean(typed)
