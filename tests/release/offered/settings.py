"""The settings in .env.example, and the strategies that one of them can name."""

import re

from config.env import ROOT
from shop.checkout.strategies import STRATEGIES


def facts():
    yield from re.findall(r"(?m)^(?:# )?([A-Z][A-Z0-9_]*)=", (ROOT / ".env.example").read_text())
    yield from (f"CHECKOUT_STRATEGY={name}" for name in STRATEGIES)
