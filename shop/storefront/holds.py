"""Lead a shopper back to their own hold, which may be why nothing is left."""

from collections.abc import Collection

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from shop.accounts.identity import Identity
from shop.orders.models import Order, Status
from shop.orders.steps import orders_of

COOKIE = "hold"  # For page.js, since a cached page is the same for everyone.
HOLDERS_SECONDS = 2
MOST_HOLDERS = 2000


def remember_hold(request: HttpRequest, response: HttpResponse, order: Order) -> HttpResponse:
    is_known = request.COOKIES.get(COOKIE) == str(order.id)
    if is_known != (is_held := order.current_status == Status.HELD):
        seconds = int((order.expires_at - timezone.now()).total_seconds()) if is_held else 0
        value = str(order.id) if is_held else ""
        response.set_cookie(COOKIE, value, max_age=seconds, secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
    return response


def order_made(buyer: Identity, key: str) -> Order | None:
    return orders_of(buyer.user_id).filter(idempotency_key=key).first()


def own_hold(buyer: Identity, sale_id: int, product_ids: Collection[int]) -> Order | None:
    """The buyer's hold on any of these products that ends first."""
    holds = Order.objects.still_held().filter(sale=sale_id, lines__product__in=product_ids)
    if order := holds.filter(customer=buyer.user_id).order_by("expires_at").first():
        buyer.confirm()
    return order


def may_have_a_hold(buyer: Identity, sale_id: int) -> bool:
    """The crowd that is told "all held" shares one query."""
    customers = Order.objects.held().filter(sale=sale_id).values_list("customer", flat=True)
    holders = cache.get_or_set(f"holders:{sale_id}", lambda: list(customers[:MOST_HOLDERS]), HOLDERS_SECONDS) or []
    return buyer.user_id in holders or len(holders) == MOST_HOLDERS
