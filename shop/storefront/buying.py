"""The small, personal form behind "Buy now" and the basket's "Check out"."""

import uuid

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from shop.accounts.identity import Identity
from shop.checkout.placing import place_order
from shop.checkout.refusals import KeyReused
from shop.checkout.request import MOST_LINES, OrderRequest
from shop.infra.error_pages import render_with_refusal
from shop.infra.refusals import Busy, NotSignedIn, Refusal, Unavailable
from shop.orders.models import Order
from shop.snapshots.availability import Availability
from shop.snapshots.reading import read_snapshot
from shop.snapshots.store import key_digest
from shop.waiting.line import State
from shop.waiting.room import find_place

from .basket import keep_basket, read_basket
from .buy_form import BuyForm, key_of
from .shelf import cached_pictures
from .words import QUEUE_WORDS


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def buy(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return _buy(request, slug, Identity.from_session(request.session))
    except NotSignedIn:
        return redirect_to_login(request.get_full_path())


def _buy(request: HttpRequest, slug: str, buyer: Identity) -> HttpResponse:
    key = key_of(request)
    availability = read_snapshot(
        slug,
        skus=request.GET.getlist("sku")[:MOST_LINES],
        digest=key_digest(buyer.user_id, key),
        to_order=request.method == "POST",
    )
    form, refusal = BuyForm(request, availability), None
    if form.is_valid():
        try:
            return _place(request, OrderRequest(buyer, slug, key, form.quantities), availability)
        except (NotSignedIn, Busy, Unavailable):  # Each has a page of its own, and the last two try again.
            raise
        except Refusal as error:
            refusal = error
    elif availability.may_have_ordered and (order := _order_made(buyer, key)):
        # They went back. A redirect would trap the Back button.
        buyer.confirm()
        return render_with_refusal(request, "storefront/ordered.html", {"order": order}, None)

    # Only now: a repeat of an order that was placed gets that order, even after the turn.
    place = find_place(availability, buyer) if availability.sale.queue_rate else None
    if place and place.state != State.ADMITTED:
        return redirect(reverse("waiting_room", args=[slug], query=request.GET))
    if not key and not form.is_bound:
        # In the address, so that Back and a reload show this same form, and not a new one that makes a new order.
        query = request.GET.copy()
        query["key"] = uuid.uuid4().hex
        return redirect(reverse("buy", args=[slug], query=query))

    context = {
        "sale": availability.sale,
        "sale_state": availability.sale.state(timezone.now()),
        "form": form,
        "lines": _lines(form, availability),
        "place": place,
        "queue_words": QUEUE_WORDS,
    }
    return render_with_refusal(request, "storefront/buy.html", context, refusal)


def _place(request: HttpRequest, wanted: OrderRequest, availability: Availability) -> HttpResponse:
    try:
        placed = place_order(wanted, availability)
    except KeyReused:  # They went back and changed the quantity: show the order that this form made.
        return redirect(_order_made(wanted.buyer, wanted.key) or "orders")
    ordered = {line.offer_id for line in placed.lines}
    rest = {offer_id: units for offer_id, units in read_basket(request).items() if offer_id not in ordered}
    return keep_basket(request, redirect(placed.order), rest)


def _order_made(buyer: Identity, key: str) -> Order | None:
    return Order.objects.filter(customer_id=buyer.user_id, idempotency_key=key).first()


def _lines(form: BuyForm, availability: Availability) -> list[dict[str, object]]:
    offers = {sku: availability.offers[sku] for sku in form.field_names}
    pictures = cached_pictures(offer.product_id for offer in offers.values())
    return [
        {
            "sku": sku,
            "offer": offer,
            "level": availability.levels[sku],
            "image": pictures.get(offer.product_id),
            "quantity": form[form.field_names[sku]],
        }
        for sku, offer in offers.items()
    ]
