"""Made-up sales and people, for demo mode only."""

from django.conf import settings
from django.core.management import CommandError

PASSWORD = "doorbuster"


def require_demo_mode() -> None:
    if not settings.DEMO_MODE:
        raise CommandError("This makes accounts with a known password, so it works only with DEMO_MODE=on.")
