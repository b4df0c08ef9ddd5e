"""The basket is a cookie, such as `12x1.15x2`: offers' ids and units. It holds no stock, so it needs no signature."""

import re
import uuid
from collections.abc import Collection
from datetime import datetime

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from shop.checkout.request import MOST_OF_A_LINE
from shop.infra.compiled import compiled, is_among
from shop.infra.recent import recent
from shop.orders.models import Order, OrderLine
from shop.sales.models import Offer, OfferQuerySet

COOKIE = "basket"  # page.js reads it too.
LAST_MOVE_COOKIE = "basket_moved"
KEY_COOKIE = "basket_key"
MOST_LINES = 20  # Checking out puts them all in an address.
SECONDS_KEPT = 14 * 24 * 60 * 60

type Basket = dict[int, int]


def read_basket(request: HttpRequest) -> Basket:
    """Whatever makes no sense is left out."""
    parts = request.COOKIES.get(COOKIE, "").split(".")[:MOST_LINES]
    lines = (re.fullmatch(r"(\d{1,18})x([1-9]\d{0,3})", part, re.ASCII) for part in parts)
    return {int(line[1]): min(int(line[2]), MOST_OF_A_LINE) for line in lines if line}


def published_offers(offer_ids: Collection[int]) -> list[Offer]:
    """Anyone can write an id in the cookie, so a draft's offers are left out."""
    return _published(offer_ids=list(offer_ids), now=timezone.now()) if offer_ids else []


def offers_to_show(basket: Basket) -> list[Offer]:
    """They may be a second old, but only a fresh reading takes one out of the basket."""
    offers = _recently_published(frozenset(basket))
    return offers if sum(not offer.withdrawn_at for offer in offers) == len(basket) else published_offers(basket)


_recently_published = recent(published_offers)


@compiled(Offer, "sale", "stock", "variant", "variant__product")
def _published(*, offer_ids: list[int], now: datetime) -> OfferQuerySet:
    return Offer.objects.filter(is_among("id", offer_ids), sale__published_at__lte=now)


def keep_basket(request: HttpRequest, response: HttpResponse, basket: Basket) -> HttpResponse:
    text = ".".join([f"{offer_id}x{units}" for offer_id, units in basket.items() if units > 0][:MOST_LINES])
    if text != request.COOKIES.get(COOKIE, ""):
        _set(response, COOKIE, text)
    return response


def read_key(request: HttpRequest) -> str:
    """For the basket's next order. It lasts until one is made, so a reload after a lost answer cannot make another."""
    kept = request.COOKIES.get(KEY_COOKIE, "")
    return kept if re.fullmatch("[0-9a-f]{32}", kept) else uuid.uuid4().hex


def keep_key(request: HttpRequest, response: HttpResponse, key: str) -> HttpResponse:
    if key != request.COOKIES.get(KEY_COOKIE, ""):
        _set(response, KEY_COOKIE, key)
    return response


def take_from_basket(
    request: HttpRequest, response: HttpResponse, order: Order, lines: list[OrderLine], basket: Basket
) -> HttpResponse:
    """Only the units that were ordered."""
    rest = {line.offer_id: basket[line.offer_id] - line.quantity for line in lines if line.offer_id in basket}
    return _once(request, response, f"from-{order.number}", basket | rest) if rest else response


def return_to_basket(request: HttpRequest, response: HttpResponse, order: Order) -> HttpResponse:
    basket = read_basket(request)
    more = {line.offer_id: basket.get(line.offer_id, 0) + line.quantity for line in order.lines.all()}
    return _once(request, response, f"to-{order.number}", basket | more)


def _once(request: HttpRequest, response: HttpResponse, move: str, basket: Basket) -> HttpResponse:
    """A form may be sent again, and only the browser knows whether it took the first answer's basket."""
    if request.COOKIES.get(LAST_MOVE_COOKIE) == move:
        return response
    _set(response, LAST_MOVE_COOKIE, move)
    return keep_basket(request, keep_key(request, response, ""), basket)


def _set(response: HttpResponse, name: str, text: str) -> None:
    seconds = SECONDS_KEPT if text else 0
    response.set_cookie(name, text, max_age=seconds, secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
