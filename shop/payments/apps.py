import sys

from django.apps import AppConfig
from django.core.exceptions import ImproperlyConfigured

from .gateways import get_gateway


class PaymentsConfig(AppConfig):
    name = "shop.payments"

    def ready(self) -> None:
        try:
            get_gateway()
        except ImproperlyConfigured as error:
            sys.exit(str(error))  # Now, and not at the first payment.
