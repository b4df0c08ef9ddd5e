"""Stripe's smallest unit of a currency is not always Babel's. See https://docs.stripe.com/currencies."""

from fractions import Fraction

from babel.numbers import get_currency_precision

from ..errors import GatewayError

# Stripe gives every other currency two decimals, even those that Babel counts in whole units: HUF, IDR, ISK and more.
# UGX is on Stripe's zero-decimal list too, but the special cases on the same page ask for two.
DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"), 0),
    **dict.fromkeys(("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3),
}


def to_stripe(amount: int, currency: str) -> int:
    converted = amount * _scale(currency)
    if not converted.is_integer():
        raise GatewayError(f"Stripe cannot charge exactly {amount} minor units of {currency}.")
    return int(converted)


def from_stripe(amount: int, currency: str) -> int:
    return amount // _scale(currency)  # Rounded down, so that a partial refund never passes for a full one.


def _scale(currency: str) -> Fraction:
    return Fraction(10 ** DECIMALS.get(currency, 2), 10 ** get_currency_precision(currency))
