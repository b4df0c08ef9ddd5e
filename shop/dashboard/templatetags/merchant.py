from datetime import datetime

from django import template
from django.utils.html import format_html

from shop.catalog.money import format_money
from shop.dashboard.overview import overview
from shop.infra.brand import Brand
from shop.orders.models import Order, PaymentStatus, Status

register = template.Library()
register.simple_tag(overview)
register.filter("amount", format_money)


@register.simple_tag
def logo_url() -> str:
    return Brand.current().logo_url


@register.filter
def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', state, state.capitalize())


@register.filter
def order_badges(order: Order) -> str:
    """Its status, and what became of money that came after the hold had ended."""
    status = order.current_status
    if status not in {Status.CANCELLED, Status.EXPIRED} or order.payment_status == PaymentStatus.UNPAID:
        return badge(status)
    if order.payment_status == PaymentStatus.REFUNDED:
        return format_html("{} {}", badge(status), badge("refunded"))
    return format_html('{} <span class="badge owed">Refund owed</span>', badge(status))


@register.filter
def grouped(count: int) -> str:
    return f"{count:,}"


@register.filter(expects_localtime=True)
def moment(when: datetime) -> str:
    return f"{when.day} {when:%b %Y, %H:%M:%S %Z}"


@register.simple_tag
def stock_bar(available: int, held: int, sold: int) -> str:
    """An SVG, since the content security policy allows no style attribute. The numbers are always beside it."""
    return format_html(
        '<svg class="stock-bar" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">'
        '<rect class="held" width="{}" height="1"/><rect class="sold" width="{}" height="1"/></svg>',
        *(f"{100 * units / (available + held + sold or 1):.1f}" for units in (held + sold, sold)),
    )
