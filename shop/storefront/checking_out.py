"""The basket's "Check out" holds what its page showed. If anything is in the way, the buy form takes over."""

import uuid
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from shop.accounts.identity import Identity
from shop.checkout.placing import Placed, place_order
from shop.checkout.request import OrderRequest
from shop.infra.ratelimits.enforcing import enforce_limits
from shop.infra.refusals import Busy, NotSignedIn, RateLimited, Refusal, Unavailable
from shop.snapshots.reading import current_availability
from shop.snapshots.store import NoSuchSale

from .basket import Basket, keep_basket, published_offers, take_from_basket
from .buy_links import Wanted, buy_url, key_in, whole_number
from .holds import order_made
from .limits import over_the_limit


def check_out(request: HttpRequest, slug: str, basket: Basket) -> HttpResponse | None:
    """None if the basket's own page has something to say first."""
    try:
        availability = current_availability(slug)
    except NoSuchSale:
        return None
    sale, offers = availability.sale, {sku: offer for sku, offer in availability.offers_in_order if offer.id in basket}
    if not offers:
        return _made_already(request)
    excess = over_the_limit(((offer, basket[offer.id]) for offer in offers.values()), sale.limit, {})
    others = basket.keys() - {offer.id for offer in offers.values()}
    if excess.messages or sum(not offer.withdrawn_at for offer in published_offers(others)) < len(others):
        return None
    lines = [Wanted(sku, offer.id, basket[offer.id]) for sku, offer in offers.items()]
    if placed := _hold(request, sale.slug, lines):
        return take_from_basket(request, redirect(placed.order), placed.order, placed.lines, basket)
    return keep_basket(request, redirect(buy_url(sale.slug, lines, key_in(request.POST) or uuid.uuid4().hex)), basket)


def _hold(request: HttpRequest, slug: str, lines: list[Wanted]) -> Placed | None:
    def number(name: str) -> int:
        return whole_number(request.POST.get(name, "")) or 0

    key, fee = key_in(request.POST), number("shipping_fee")
    shown = {name for name in request.POST if name.startswith("units-") and number(name)}
    if not key or shown != {f"units-{line.offer_id}" for line in lines}:  # Another tab has changed the basket.
        return None
    quantities = {line.sku: line.units for line in lines}
    prices = {line.sku: number(f"price-{line.offer_id}") for line in lines}
    try:
        buyer = Identity.from_session(request.session)
        enforce_limits(request, "buy")
        return place_order(OrderRequest(buyer, slug, key, quantities, prices=prices, shipping_fee=fee))
    except (Busy, Unavailable, RateLimited):  # Each has a page of its own, and the first two try again.
        raise
    except Refusal:
        return None


def _made_already(request: HttpRequest) -> HttpResponse | None:
    """The first of two taps may have emptied the basket."""
    with suppress(NotSignedIn):
        buyer, key = Identity.from_session(request.session), key_in(request.POST)
        if key and (order := order_made(buyer, key)):
            buyer.confirm()
            return redirect(order)
    return None
