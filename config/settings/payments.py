"""How the shop sells, and takes the money."""

from importlib.util import find_spec

from babel.numbers import is_currency

from config import env, staging

# The currency, how checkout settles a race, and the waiting room.

CURRENCY = env.text("CURRENCY", "USD").upper()
if not is_currency(CURRENCY):
    env.refuse("CURRENCY", "an ISO 4217 code, such as USD, EUR or VND")

# Checked when the apps have loaded, since it may name a class of your own.
CHECKOUT_STRATEGY = env.text("CHECKOUT_STRATEGY", "atomic")

# How often a sale's whole crowd, of any size, is told to ask for its places. Two cores that did nothing else
# could take about 500, and the joins and orders need room too.
QUEUE_ASKS_PER_SECOND = env.whole_number("QUEUE_ASKS_PER_SECOND", 150, most=1_000_000)
QUEUE_CHALLENGE = env.text("QUEUE_CHALLENGE", "shop.waiting.challenges.proof_of_work.ProofOfWork")


# Payment gateways. See docs/payments.md.

STAGING_MODE, STAGING_KEY = staging.IS_ON, staging.KEY
_moves_no_money = env.DEMO_MODE or STAGING_MODE


def _gateway(name: str) -> str:
    if name.lower() == "stripe" or (name.lower() == "demo" and _moves_no_money):
        return name.lower()
    try:
        if find_spec(name.rpartition(".")[0]):  # The class itself cannot be imported until Django is set up.
            return name
    except ImportError:
        pass
    raise ValueError


def _stripe_secret(name: str, what: str) -> str:
    # Unlike the shop's own secrets these have no demo value: only Stripe can issue them.
    value = env.text(name, "")
    if PAYMENT_GATEWAY == "stripe" and (not value or value.startswith(("demo-", "pk_"))):
        env.refuse(name, f"{what} from Stripe's dashboard when PAYMENT_GATEWAY is stripe", show_value=False)
    return value


def _address(name: str, default: str) -> str:
    return env.url(name, default, ("http", "https")).rstrip("/")


PAYMENT_GATEWAY = env.parsed(
    "PAYMENT_GATEWAY",
    "demo" if _moves_no_money else "stripe",
    _gateway,
    "stripe, the dotted path of a Gateway class, or demo (only with DEMO_MODE=on or STAGING_MODE=on)",
)

STRIPE_SECRET_KEY = _stripe_secret("STRIPE_SECRET_KEY", "a secret or restricted key (sk_… or rk_…)")
STRIPE_WEBHOOK_SECRET = _stripe_secret("STRIPE_WEBHOOK_SECRET", "the webhook's signing secret (whsec_…)")
STRIPE_API_URL = _address("STRIPE_API_URL", "https://api.stripe.com")

DEMO_GATEWAY_URL = _address("DEMO_GATEWAY_URL", "http://localhost:8026")
DEMO_GATEWAY_PUBLIC_URL = _address("DEMO_GATEWAY_PUBLIC_URL", DEMO_GATEWAY_URL)
DEMO_GATEWAY_SECRET = env.text("DEMO_GATEWAY_SECRET", "demo-gateway-secret")
if STAGING_MODE:
    # The shop shows its page, so it needs no public address of its own.
    DEMO_GATEWAY_PUBLIC_URL = f"{_address('SITE_URL', '')}/staging"
    DEMO_GATEWAY_SECRET = staging.GATEWAY_SECRET
