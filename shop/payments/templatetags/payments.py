from django import template
from django.conf import settings

from shop.payments.gateways import get_gateway

register = template.Library()


@register.simple_tag
def payments_are_tests() -> bool:
    return settings.PAYMENT_GATEWAY != "demo" and get_gateway().is_test
