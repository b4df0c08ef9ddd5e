"""Filling the basket, which needs no account. An order is for one sale, so each sale in it checks out by itself."""

from contextlib import suppress
from dataclasses import dataclass, field

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from redis import RedisError

from shop.accounts.identity import Identity
from shop.checkout.request import MOST_OF_A_LINE
from shop.infra.recent import recent, this_second
from shop.infra.refusals import NotSignedIn
from shop.pages.links import recent_versions
from shop.pricing.notices import recent_rates
from shop.sales.models import Offer, Sale
from shop.snapshots.availability import OfferTerms, takes_entries
from shop.snapshots.reading import current_availability

from .basket import MOST_LINES, Basket, keep_basket, keep_key, offers_to_show, read_basket, read_key
from .buy_links import whole_number
from .checking_out import check_out
from .limits import Excess, already_ordered, over_the_limit
from .pictures import Picture, cached_pictures
from .sharing import posted_from_a_shared_page
from .ways_on import entry_url, not_in_sale


@dataclass(frozen=True)
class Line:
    offer: Offer
    units: int
    picture: Picture | None

    @property
    def total(self) -> int:
        return self.offer.price * self.units

    @property
    def terms(self) -> OfferTerms:
        variant = self.offer.variant
        return OfferTerms(self.offer.id, variant.product_id, variant.full_name, self.offer.price)


@dataclass
class Parcel:
    """What the basket has of one sale."""

    sale: Sale
    lines: list[Line] = field(default_factory=list)
    excess: Excess = field(default_factory=Excess)

    @property
    def takes_entries(self) -> bool:
        return takes_entries(self.sale)

    @property
    def copy_key(self) -> tuple[object, ...]:
        """Shoppers who are alike in this share one copy of its markup."""
        return this_second(), [(line.offer.id, line.units) for line in self.lines], self.excess

    def check_limit(self, ordered: dict[int, int]) -> Excess:
        return over_the_limit(((line.terms, line.units) for line in self.lines), self.sale.limit, ordered)


_recent_availability = recent(current_availability)


@posted_from_a_shared_page
@require_POST
def add(request: HttpRequest, slug: str) -> HttpResponse:
    availability, basket, sku = _recent_availability(slug), read_basket(request), request.POST.get("sku", "")
    if sku not in availability.offers:  # It may be new.
        availability = current_availability(slug)
    sale, offer = availability.sale, availability.offers.get(sku)
    if offer is None:
        return not_in_sale(request, sale)
    if takes_entries(sale):
        return redirect(entry_url(sale.slug, sku))

    limit = min(sale.limit or MOST_OF_A_LINE, MOST_OF_A_LINE)
    variants = [each.id for each in availability.offers.values() if each.product_id == offer.product_id]
    if sum(basket.get(offer_id, 0) for offer_id in variants) >= limit:
        message = _(
            "%(name)s was not added. This sale allows %(limit)s of each product, which your basket has already."
        )
        messages.warning(request, message % {"name": offer.name, "limit": limit})
    elif offer.id not in basket and len(basket) >= MOST_LINES:
        messages.warning(request, _("Your basket is full. Check out or remove something first."))
    else:
        basket[offer.id] = basket.get(offer.id, 0) + 1
    return keep_basket(request, redirect("basket"), basket)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def basket(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _change_or_check_out(request)
    basket = read_basket(request)
    parcels, withdrawn = _parcels(basket)
    still_offered = {line.offer.id: line.units for parcel in parcels for line in parcel.lines}
    ordered = _already_ordered(request, [parcel.sale.id for parcel in parcels if parcel.sale.limit])
    for parcel in parcels:
        parcel.excess = parcel.check_limit(ordered.get(parcel.sale.id, {}))
    context = {
        "parcels": parcels,
        "key": (key := read_key(request) if parcels else ""),
        "most": MOST_OF_A_LINE,
        "withdrawn": withdrawn,
        "has_lost_others": len(basket) > len(still_offered) + len(withdrawn),
    }
    if parcels:
        context |= {"known_rates": recent_rates(), "written_pages": set(recent_versions())}
    page = render(request, "storefront/basket.html", context)
    return keep_basket(request, keep_key(request, page, key), still_offered)


def _change_or_check_out(request: HttpRequest) -> HttpResponse:
    basket, problem = read_basket(request), ""
    for offer_id, units in basket.items():
        typed = whole_number(request.POST.get(f"units-{offer_id}", str(units)))
        if request.POST.get("remove") == str(offer_id):
            basket[offer_id] = 0
        elif typed is not None and typed <= MOST_OF_A_LINE:
            basket[offer_id] = typed
        else:
            problem = _("A quantity must be a whole number from 0 to %(most)s.") % {"most": MOST_OF_A_LINE}
    basket = {offer_id: units for offer_id, units in basket.items() if units}

    if problem:
        messages.error(request, problem)
    elif (slug := request.POST.get("check_out")) and (onward := check_out(request, slug, basket)):
        return onward
    return keep_basket(request, redirect("basket"), basket)


def _parcels(basket: Basket) -> tuple[list[Parcel], list[str]]:
    """And the names of what is withdrawn."""
    offers = offers_to_show(basket)
    on_sale = [offer for offer in offers if offer.withdrawn_at is None]
    parcels: dict[int, Parcel] = {}
    pictures = cached_pictures(offer.id for offer in on_sale)
    for offer in on_sale:
        line = Line(offer, basket[offer.id], pictures.get(offer.id))
        parcels.setdefault(offer.sale_id, Parcel(offer.sale)).lines.append(line)
    return list(parcels.values()), [offer.variant.full_name for offer in offers if offer.withdrawn_at]


def _already_ordered(request: HttpRequest, sale_ids: list[int]) -> dict[int, dict[int, int]]:
    with suppress(NotSignedIn, RedisError):  # The basket works without a session.
        shopper = Identity.from_session(request.session) if sale_ids else None
        if shopper and (ordered := already_ordered(shopper.user_id, sale_ids)):
            shopper.confirm()
            return ordered
    return {}
