"""Filling the basket, which needs no account. An order is for one sale, so each sale in it checks out by itself."""

import uuid
from dataclasses import dataclass, field

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from shop.catalog.models import ProductImage
from shop.checkout.request import MOST_OF_A_LINE
from shop.infra.refusals import NotFound
from shop.orders.refusals import LimitReached
from shop.sales.models import Offer, Sale
from shop.snapshots.reading import current_availability

from .basket import MOST_LINES, Basket, keep_basket, read_basket
from .sharing import posted_from_a_shared_page
from .shelf import cached_pictures


@dataclass(frozen=True)
class Line:
    offer: Offer
    units: int
    image: ProductImage | None

    @property
    def total(self) -> int:
        return self.offer.price * self.units


@dataclass(frozen=True)
class Parcel:
    """What the basket has of one sale."""

    sale: Sale
    lines: list[Line] = field(default_factory=list)


@posted_from_a_shared_page
@require_POST
def add(request: HttpRequest, slug: str) -> HttpResponse:
    availability, basket = current_availability(slug), read_basket(request)
    offer = availability.offers.get(request.POST.get("sku", ""))
    if offer is None:
        raise NotFound(_("That product is not in this sale."))

    limit = min(availability.sale.limit or MOST_OF_A_LINE, MOST_OF_A_LINE)
    variants = [each.id for each in availability.offers.values() if each.product_id == offer.product_id]
    if sum(basket.get(offer_id, 0) for offer_id in variants) >= limit:
        messages.warning(request, LimitReached(limit).message)
    elif offer.id not in basket and len(basket) >= MOST_LINES:
        messages.warning(request, _("Your basket is full. Check out or remove something first."))
    else:
        basket[offer.id] = basket.get(offer.id, 0) + 1
    return keep_basket(request, redirect("basket"), basket)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def basket(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _change(request)
    parcels = _parcels(read_basket(request))
    still_offered = {line.offer.id: line.units for parcel in parcels for line in parcel.lines}
    page = render(request, "storefront/basket.html", {"parcels": parcels, "most": MOST_OF_A_LINE})
    return keep_basket(request, page, still_offered)


def _change(request: HttpRequest) -> HttpResponse:
    basket, problem = read_basket(request), ""
    for offer_id, units in basket.items():
        typed = request.POST.get(f"units-{offer_id}", str(units)).strip()
        if request.POST.get("remove") == str(offer_id):
            basket[offer_id] = 0
        elif typed.isdecimal() and len(typed) < 10 and int(typed) <= MOST_OF_A_LINE:
            basket[offer_id] = int(typed)
        else:
            problem = _("A quantity must be a whole number from 0 to %(most)s.") % {"most": MOST_OF_A_LINE}
    basket = {offer_id: units for offer_id, units in basket.items() if units}

    target = reverse("basket")
    if problem:
        messages.error(request, problem)
    elif slug := request.POST.get("check_out"):
        target = _buy_url(slug, basket) or target
    return keep_basket(request, redirect(target), basket)


def _parcels(basket: Basket) -> list[Parcel]:
    offers = Offer.objects.filter(id__in=basket).select_related("sale", "stock", "variant__product")
    parcels: dict[int, Parcel] = {}
    pictures = cached_pictures(offer.variant.product_id for offer in offers)
    for offer in offers:
        line = Line(offer, basket[offer.id], pictures.get(offer.variant.product_id))
        parcels.setdefault(offer.sale_id, Parcel(offer.sale)).lines.append(line)
    return list(parcels.values())


def _buy_url(slug: str, basket: Basket) -> str | None:
    try:
        offers = current_availability(slug).offers_in_order
    except NotFound:
        return None
    units = {sku: basket[offer.id] for sku, offer in offers if offer.id in basket}
    query = {"sku": list(units), "units": list(units.values()), "key": uuid.uuid4().hex}
    return reverse("buy", args=[slug], query=query) if units else None
