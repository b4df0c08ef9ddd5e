from django import template
from django.conf import settings

from shop.catalog.money import format_money
from shop.sales.countries import countries

register = template.Library()

register.filter("money", format_money)


@register.filter
def country_names(codes: list[str]) -> str:
    return ", ".join(name for code, name in countries().items() if code in codes)


@register.simple_tag
def shop_name() -> str:
    return str(settings.SHOP_NAME)
