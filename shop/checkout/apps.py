import sys
from pathlib import Path
from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate


class CheckoutConfig(AppConfig):
    name = "shop.checkout"

    def ready(self) -> None:
        from .strategies import UnknownStrategy, get_strategy

        # Django sends this only for apps with models.
        post_migrate.connect(install_checks, sender=self.apps.get_app_config("orders"))  # type: ignore[union-attr]
        try:
            get_strategy()
        except UnknownStrategy as error:
            sys.exit(str(error))  # Now, and not at the first order.


def install_checks(*, using: str, **kwargs: Any) -> None:
    with connections[using].cursor() as cursor:
        cursor.execute(Path(__file__).with_name("checks.sql").read_text())
