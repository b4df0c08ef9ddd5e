"""Gunicorn for staging's demo gateway: `gunicorn --config=python:config.gunicorn_gateway`. Run exactly one."""

import os
import tempfile

from config import env, staging

if not staging.IS_ON:
    env.refuse("STAGING_MODE", "on: the demo gateway lets anyone pay with no money")

_shop = env.url("SITE_URL", "", ("http", "https")).rstrip("/")

# The provider reads the environment alone, and to it every shop is a demo.
os.environ |= {
    "DEMO_MODE": "on",
    "DEMO_GATEWAY_SECRET": staging.GATEWAY_SECRET,
    "DEMO_GATEWAY_WEBHOOK_URL": env.text("DEMO_GATEWAY_WEBHOOK_URL", "") or f"{_shop}/webhooks/demo",
    "DEMO_GATEWAY_DATA": env.text("DEMO_GATEWAY_DATA", "") or f"{tempfile.gettempdir()}/doorbuster-gateway",
}

from shop.payments.demo_provider.gunicorn import *  # noqa: E402, F403
