from django import template

from shop.payments.gateways import get_gateway

register = template.Library()


@register.simple_tag
def payments_are_tests() -> bool:
    return get_gateway().is_test
