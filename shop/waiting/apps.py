import sys

from django.apps import AppConfig
from django.conf import settings


class WaitingConfig(AppConfig):
    name = "shop.waiting"

    def ready(self) -> None:
        from .challenges import get_challenge

        try:
            get_challenge()
        except (ImportError, TypeError, ValueError) as error:
            allowed = "the dotted path of a Challenge subclass"
            sys.exit(f"QUEUE_CHALLENGE is {settings.QUEUE_CHALLENGE!r}. It must be {allowed}. {error}.")
