"""Stripe's smallest unit of a currency is not always Babel's. See https://docs.stripe.com/currencies."""

from fractions import Fraction
from math import ceil

from babel.numbers import get_currency_precision

from ..errors import AmountRefused

# Stripe gives every other currency two decimals, even those that Babel counts in whole units: HUF, IDR, ISK and more.
DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"), 0),
    **dict.fromkeys(("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3),
}
# A wrong guess would charge 10 or 100 times too much. Stripe lists UGX as zero-decimal, and also asks for it with two.
# ISO 4217 gives the others three or four decimals, and Stripe does not name them.
UNKNOWN_UNIT = {"UGX", "IQD", "LYD", "CLF", "UYW"}

# In Stripe's unit, for an account that is paid out in that currency. Stripe has the last word.
MINIMUMS = {
    **dict.fromkeys(("ARS", "AUD", "BRL", "CAD", "CHF", "COP", "EUR", "IDR", "ILS", "INR"), 50),
    **dict.fromkeys(("JPY", "KRW", "NZD", "PHP", "RUB", "SGD", "USD", "ZAR"), 50),
    **dict.fromkeys(("AED", "MYR", "PLN", "RON"), 200),
    **{"GBP": 30, "DKK": 250, "NOK": 300, "SEK": 300, "HKD": 400},
    **{"MXN": 1_000, "THB": 1_000, "CZK": 1_500, "HUF": 17_500},
}


def minimum(currency: str) -> int:
    return ceil(MINIMUMS.get(currency, 0) / _scale(currency))


def is_chargeable(amount: int, currency: str) -> bool:
    """Stripe has asked for an amount with three decimals to end in 0."""
    return amount * _scale(currency) % (10 if DECIMALS.get(currency) == 3 else 1) == 0


def to_stripe(amount: int, currency: str) -> int:
    converted = amount * _scale(currency)
    if not converted.is_integer():
        raise AmountRefused(f"Stripe cannot charge exactly {amount} minor units of {currency}.")
    return int(converted)


def from_stripe(amount: int, currency: str) -> int:
    return amount // _scale(currency)  # Rounded down, so that a partial refund never passes for a full one.


def _scale(currency: str) -> Fraction:
    return Fraction(10 ** DECIMALS.get(currency, 2), 10 ** get_currency_precision(currency))
