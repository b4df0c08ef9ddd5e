"""The basket's "Check out" holds what its page showed. If anything is in the way, the buy form takes over."""

import uuid
from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from shop.accounts.identity import Identity
from shop.checkout.placing import Placed, place_order
from shop.checkout.refusals import KeyReused, PriceChanged
from shop.checkout.request import OrderRequest
from shop.infra.ratelimits.enforcing import enforce_limits
from shop.infra.refusals import Busy, NotSignedIn, RateLimited, Refusal, Unavailable
from shop.orders.models import Status
from shop.orders.refusals import LimitReached
from shop.snapshots.reading import current_availability
from shop.snapshots.store import NoSuchSale

from .basket import Basket, keep_basket, keep_key, published_offers, take_from_basket
from .buy_form import BuyForm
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
    if not offers:  # The first of two taps may have emptied it.
        return _to_the_order_made(request)
    excess = over_the_limit(((offer, basket[offer.id]) for offer in offers.values()), sale.limit, {})
    others = basket.keys() - {offer.id for offer in offers.values()}
    has_lost_a_line = sum(not offer.withdrawn_at for offer in published_offers(others)) < len(others)
    if excess.messages or has_lost_a_line:
        return None
    lines = [Wanted(sku, offer.id, basket[offer.id]) for sku, offer in offers.items()]
    try:
        if _is_all_settled(request, lines):
            placed = _hold(request, sale.slug, lines)
            if placed.order.current_status in {Status.CANCELLED, Status.EXPIRED}:
                raise KeyReused
            return take_from_basket(request, redirect(placed.order), placed.order, placed.lines, basket)
    except (Busy, Unavailable, RateLimited):  # Each has a page of its own, and the first two try again.
        raise
    except KeyReused:
        return _to_the_order_made(request)
    except (PriceChanged, LimitReached) as refusal:
        messages.warning(request, refusal.message)
    except Refusal:
        pass  # The form shows the rest by itself, or leads on to signing in, a code or the queue.
    to_the_form = redirect(buy_url(sale.slug, lines, key_in(request.POST) or uuid.uuid4().hex))
    return keep_basket(request, to_the_form, basket)


def _is_all_settled(request: HttpRequest, lines: list[Wanted]) -> bool:
    """Not if another tab has changed the basket, or you have given the buy form more to ask."""
    shown = {name for name in request.POST if name.startswith("units-") and _number(request, name)}
    is_as_shown = shown == {f"units-{line.offer_id}" for line in lines}
    return bool(key_in(request.POST)) and is_as_shown and BuyForm.base_fields.keys() == {"key"}


def _hold(request: HttpRequest, slug: str, lines: list[Wanted]) -> Placed:
    wanted = OrderRequest(
        Identity.from_session(request.session),
        slug,
        key_in(request.POST),
        {line.sku: line.units for line in lines},
        prices={line.sku: _number(request, f"price-{line.offer_id}") for line in lines},
        shipping_fee=_number(request, "shipping_fee"),
    )
    enforce_limits(request, "buy")  # Names the form's allowance. `place_order` spends it, as it reads the snapshot.
    return place_order(wanted)


def _number(request: HttpRequest, name: str) -> int:
    return whole_number(request.POST.get(name, "")) or 0


def _to_the_order_made(request: HttpRequest) -> HttpResponse | None:
    """The basket keeps its lines, and gets a new key."""
    with suppress(NotSignedIn):
        buyer, key = Identity.from_session(request.session), key_in(request.POST)
        if key and (order := order_made(buyer, key)):
            buyer.confirm()
            return keep_key(request, redirect(order), "")
    return None
