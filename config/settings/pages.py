"""The shop's look, its languages, what it charges, and the way to the gateway's page. See docs/storefront.md."""

import re

from config import env

from .payments import DEMO_GATEWAY_PUBLIC_URL, PAYMENT_GATEWAY
from .site import SECURE_CSP, origin

_STATIC = "shop/storefront/static"


def _colour(name: str, default: str) -> str:
    # Without its "#" too, which starts a comment in .env.
    found = re.fullmatch(r"#?([0-9a-f]{6})", env.text(name, default).lower())
    return f"#{found[1]}" if found else env.refuse(name, f"six hexadecimal digits, such as {default}")


SHOP_COLOUR = _colour("SHOP_COLOUR", "d6351f")
SHOP_BANNER_COLOUR = _colour("SHOP_BANNER_COLOUR", "1a1640")
SHOP_LOGO = env.text("SHOP_LOGO", "")
if SHOP_LOGO and not (env.ROOT / _STATIC / SHOP_LOGO).is_file():
    env.refuse("SHOP_LOGO", f"the name of an image in {_STATIC}/")

# deploy/nginx/cached.conf lists the codes too.
LANGUAGES = [("en", "English"), ("vi", "Tiếng Việt")]
LOCALE_PATHS = [env.ROOT / "locale"]
LANGUAGE_COOKIE_NAME = "language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60

# Asked in this order who may join a queue, enter a raffle or order. See docs/recipes/buying-rule.md.
BUYING_RULES = [
    "shop.access.granting.require_access",
    "shop.eligibility.throwaway.refuse_throwaway_mail",
]

# Asked in this order what an order costs. See docs/pricing.md.
PRICING_RULES = [
    "shop.pricing.shipping.charge_shipping",
    "shop.pricing.discounts.apply_code",
    "shop.pricing.taxes.charge_tax",
]

# Browsers hold a form's redirect to the policy too, and the address form ends at the gateway.
_gateway_page = DEMO_GATEWAY_PUBLIC_URL if PAYMENT_GATEWAY == "demo" else "https://checkout.stripe.com"
SECURE_CSP["form-action"] += origin(env.url("PAYMENT_PAGE_URL", _gateway_page, ("http", "https")))
