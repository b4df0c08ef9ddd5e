import sys
from pathlib import Path

from django.apps import AppConfig, apps

from shop.infra.statements import install_after_migrate


class CheckoutConfig(AppConfig):
    name = "shop.checkout"

    def ready(self) -> None:
        from .strategies import UnknownStrategy, get_strategy

        install_after_migrate(Path(__file__).with_name("checks.sql"), apps.get_app_config("orders"))
        try:
            get_strategy()
        except UnknownStrategy as error:
            sys.exit(str(error))  # Now, and not at the first order.
