import re
from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from allauth.account.utils import passthrough_next_redirect_url
from allauth.core import context
from babel.numbers import get_currency_precision
from django import template
from django.conf import settings
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.encoding import escape_uri_path
from django.utils.html import format_html, format_html_join, json_script
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from shop.catalog.models import ProductImage, Variant
from shop.catalog.money import format_money
from shop.infra.brand import Brand
from shop.inventory.models import Stock
from shop.pages.links import links, links_for_mail
from shop.pricing.notices import Notice, Rates, known_rates
from shop.sales.countries import countries
from shop.sales.models import Offer, Sale, SaleState
from shop.snapshots.availability import Level, SaleTerms
from shop.storefront.languages import FROM_THE_EDGE
from shop.storefront.words import WORDS

register = template.Library()

register.filter("money", format_money)
register.simple_tag(links, name="page_links")
register.simple_tag(links_for_mail)


@register.simple_tag
def get_brand() -> Brand:
    return Brand.current()


@register.simple_tag
def money_pattern() -> dict[str, object]:
    """For a script to write amounts as the server does. `#` stands for the number."""
    pattern = re.sub(r"0([.,]0+)?", "#", format_money(0), count=1)
    return {"pattern": pattern, "decimals": get_currency_precision(settings.CURRENCY)}


@register.simple_tag(takes_context=True)
def pricing_notice(context: template.Context, sale: Sale | SaleTerms | str) -> Notice:
    """The whole shop's, on a page that has no sale. It queries only where `page_links` has been given fresh ones."""
    shared: dict[Any, Any] = context.render_context.dicts[0]  # By the includes too, so the cache is read once.
    rates: Rates = (
        shared.get("rates") or context.get("known_rates") or known_rates(may_query="written_pages" in context)
    )
    shared["rates"] = rates
    if isinstance(sale, Sale | SaleTerms):
        return rates.for_sale(sale.id, sale.shipping_fee, sale.ships_to)
    return rates.for_shop()


@register.filter
def sum_of_totals(lines: Iterable[Any]) -> int:
    return sum(line.total for line in lines)


@register.filter
def picture(variant: Variant) -> ProductImage | None:
    """Its own, or else its product's first. Prefetch the product's images."""
    images = list(variant.product.images.all())
    return next((image for image in images if image.id == variant.image_id), images[0] if images else None)


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO_MODE)


@register.filter
def percent_off(offer: Offer) -> int:
    """Rounded down, so that it never promises too much."""
    usual = offer.variant.list_price
    return 100 * (usual - offer.price) // usual if usual > offer.price else 0


@register.filter
def country_names(codes: list[str]) -> str:
    return ", ".join(name for code, name in countries().items() if code in codes)


@register.filter
def local_time(moment: datetime) -> SafeString:
    """In the shop's zone, until times.js puts it in the shopper's."""
    text = _minute_text(int(moment.timestamp() // 60), timezone.get_current_timezone(), get_language())
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)


@lru_cache  # A crowd's orders share a few minutes.
def _minute_text(minute: int, zone: tzinfo, language: str) -> str:
    return dateformat.format(datetime.fromtimestamp(minute * 60, zone), "j M Y, H:i T")


@register.filter
def from_now(seconds: int) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


@register.filter
def stock_text(level: Level | Stock, sale: Sale | SaleTerms | None = None) -> str:
    if level.available and sale and sale.hides_counts:
        return _("In stock")
    if level.available:
        return WORDS["left"] % {"count": level.available}
    return str(WORDS["all_held" if level.held else "sold_out"])


@register.filter
def state_text(sale: Sale) -> SafeString:
    word, moment = str(sale.state), sale.starts_at
    if word == SaleState.OPEN and sale.ends_at:
        word, moment = "open_until", sale.ends_at
    return mark_safe(WORDS[word] % {"time": local_time(moment)})


@register.simple_tag
def language_links(request: HttpRequest) -> SafeString:
    links = _language_links(tuple(settings.LANGUAGES), get_language())
    return mark_safe(links.replace("?next=", f"?next={quote(_this_page(request))}"))  # `quote` leaves no markup.


@cache
def _language_links(languages: tuple[tuple[str, str], ...], chosen: str | None) -> str:
    """Each in its own name. Django's tag would translate them, into a language that the reader is trying to leave."""
    current = {chosen: mark_safe(' aria-current="true"')}
    rows = ((reverse("switch_language", args=[code]), code, current.get(code, ""), name) for code, name in languages)
    return format_html_join("", '<li><a href="{}?next=" rel="nofollow" lang="{}"{}>{}</a></li>', rows)


def _this_page(request: HttpRequest) -> str:
    """Where the language switch leads back to."""
    query = urlencode([each for each in request.GET.lists() if each[0] != FROM_THE_EDGE], doseq=True)
    return escape_uri_path(request.path) + (f"?{query}" if query else "")


@register.simple_tag
def reset_url() -> str:
    """django-allauth renders this link with no context, and it must keep `next`."""
    return str(passthrough_next_redirect_url(context.request, reverse("account_reset_password"), "next"))


@register.simple_tag
def script_words() -> SafeString:
    return json_script(WORDS, "words")


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("storefront/icons.svg"), name
    )


@register.simple_tag
@cache
def script(path: str) -> SafeString:
    return format_html('<script type="module" src="{}"></script>', static(path))


@register.simple_tag
@cache
def stylesheet(path: str) -> SafeString:
    return format_html('<link rel="stylesheet" href="{}">', static(path))


@register.filter
def whole_minutes(seconds: int) -> int:
    return seconds // 60
