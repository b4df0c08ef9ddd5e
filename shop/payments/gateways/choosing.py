from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from .interface import Gateway

# By path, so that a process loads only the SDK that it uses.
BUILT_IN = {
    "demo": "shop.payments.gateways.demo.DemoGateway",
    "stripe": "shop.payments.gateways.stripe_checkout.gateway.StripeGateway",
}


def get_gateway() -> Gateway:
    """The gateway that `PAYMENT_GATEWAY` names."""
    name = settings.PAYMENT_GATEWAY
    try:
        found = import_string(BUILT_IN.get(name, name))
    except ImportError as error:
        raise ImproperlyConfigured(f"PAYMENT_GATEWAY is {name!r}, which cannot be imported: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Gateway)):
        raise ImproperlyConfigured(f"PAYMENT_GATEWAY is {name!r}, which is not a subclass of Gateway.")
    return found()
