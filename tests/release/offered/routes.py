"""Addresses, with the names that `reverse` knows them by."""

import re

from django.test import Client, override_settings
from django.urls import get_resolver

from shop.api.live import ROUTES
from tests.support.routes import routes_in

TOKEN = "a-token-for-the-monitor"
# Those that mail, bookmarks and API clients lead to. The rest are django-allauth's to arrange.
FROM_ALLAUTH = {
    *("account_login", "account_logout", "account_signup", "account_confirm_email"),
    *("account_reset_password", "account_reset_password_from_key", "headless:app:account:login"),
}


def facts():
    for route, name, view in routes_in(get_resolver().url_patterns, "/"):
        is_ours = view.__module__.startswith("shop.") or name.startswith("api:") or name.endswith("_changelist")
        if is_ours or name in FROM_ALLAUTH:
            yield route
            if name:
                yield f"{route} is named {name}"

    # These are in no URLconf.
    if any(re.fullmatch(pattern, "/ws/sales/drop") for pattern in ROUTES):
        yield "/ws/sales/<slug> is a WebSocket"
    with override_settings(MONITOR_TOKEN=TOKEN):
        monitor = Client(headers={"Authorization": f"Bearer {TOKEN}"})
        yield from (path for path in ("/livez", "/readyz", "/metrics") if monitor.get(path).status_code in {200, 503})
