"""The currency, how checkout settles a race, and the waiting room."""

from babel.numbers import is_currency

from config import env

CURRENCY = env.text("CURRENCY", "USD").upper()
if not is_currency(CURRENCY):
    env.refuse("CURRENCY", "an ISO 4217 code, such as USD, EUR or VND")

# Checked when the apps have loaded, since it may name a class of your own.
CHECKOUT_STRATEGY = env.text("CHECKOUT_STRATEGY", "atomic")

# How often a sale's whole crowd, of any size, is told to ask for its places. Two cores that did nothing else
# could take about 500, and the joins and orders need room too.
QUEUE_ASKS_PER_SECOND = env.whole_number("QUEUE_ASKS_PER_SECOND", 150, most=1_000_000)
QUEUE_CHALLENGE = env.text("QUEUE_CHALLENGE", "shop.waiting.challenges.proof_of_work.ProofOfWork")
