"""The currency, and how checkout settles a race."""

from babel.numbers import is_currency

from config import env

CURRENCY = env.text("CURRENCY", "USD").upper()
if not is_currency(CURRENCY):
    env.refuse("CURRENCY", "an ISO 4217 code, such as USD, EUR or VND")

# Checked when the apps have loaded, since it may name a class of your own.
CHECKOUT_STRATEGY = env.text("CHECKOUT_STRATEGY", "atomic")
