import sys

from django.apps import AppConfig


class CheckoutConfig(AppConfig):
    name = "shop.checkout"

    def ready(self) -> None:
        from .strategies import UnknownStrategy, get_strategy

        try:
            get_strategy()
        except UnknownStrategy as error:
            sys.exit(str(error))  # Now, and not at the first order.
