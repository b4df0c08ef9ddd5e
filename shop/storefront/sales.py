"""Public pages. They are the same for everyone and never touch the session, so that NGINX may cache them."""

from datetime import datetime

from django.db.models import Min, Prefetch, Q, prefetch_related_objects
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from shop.catalog.currency import currency_mismatch
from shop.infra.edge import shared_for_a_second
from shop.infra.refusals import Unavailable
from shop.pages.links import written_pages
from shop.sales.models import Offer, Sale, SaleState
from shop.snapshots.availability import Availability
from shop.snapshots.reading import current_availability, preview_availability
from shop.snapshots.store import NoSuchSale

from .sharing import shared_page
from .shelf import shelf_of

CARDS_ON_HOME = 50  # The newest. Older sales are listed by name.
OFFERS_ON_HOME = 12  # Of each sale. Enough to find four products among their variants.
# If one of these changes, an open page says so.
TERMS_SHOWN = ("limit", "shipping_fee", "ships_to", "hides_counts", "needs_code", "has_waitlist", "draws_at")


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if currency_mismatch():  # It was changed under this node.
        raise Unavailable
    now = timezone.now()
    sales = list(
        Sale.objects.published()
        .unfinished()
        .filter(unlisted=False)
        .annotate(lowest_price=Min("offers__price", filter=Q(offers__withdrawn_at=None)))
        .filter(lowest_price__isnull=False)
        .order_by("starts_at", "id")
    )
    context: dict[str, object] = {}
    if sales:
        featured = next((sale for sale in sales if sale.state == SaleState.OPEN), sales[0])
        pictured = {featured, *sorted(sales, key=lambda sale: sale.pk)[-CARDS_ON_HOME:]}
        offers = Offer.objects.on_sale().select_related("variant__product").prefetch_related("variant__product__images")
        prefetch_related_objects(list(pictured), Prefetch("offers", offers[:OFFERS_ON_HOME], to_attr="first_offers"))
        first_of_each = {offer.variant.product_id: offer for offer in reversed(featured.first_offers)}  # type: ignore[attr-defined]
        context = {
            "featured": featured,
            "highlights": sorted(first_of_each.values(), key=lambda offer: offer.id)[:4],
            "others": [sale for sale in sales if sale != featured and sale in pictured],
            "older": [sale for sale in reversed(sales) if sale not in pictured],
        }
    return shared_page(request, "storefront/home.html", context, now)


@require_safe
def sale(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        availability, now = current_availability(slug), timezone.now()
    except NoSuchSale:
        # Only this answer may depend on who asks. NGINX does not keep it, and asks again with the cookie.
        if _may_preview(request) and Sale.objects.filter(slug=slug).exists():
            return redirect("sale_preview", slug)
        raise
    if availability.sale.slug != slug:
        address = reverse("sale", args=[availability.sale.slug])
        return HttpResponsePermanentRedirect(address, headers=shared_for_a_second(now, while_refilling=1))
    sale = get_object_or_404(Sale.objects.published(), pk=availability.sale.id)
    return shared_page(request, "storefront/sale.html", _context(sale, availability, now), now)


@never_cache
@require_safe
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    """For staff: a draft's page as shoppers will see it."""
    if not (sale := Sale.objects.filter(slug=slug).first() if _may_preview(request) else None):
        raise NoSuchSale
    if sale.is_published:
        return redirect(sale)
    context = _context(sale, preview_availability(sale), timezone.now())
    return render(request, "storefront/sale.html", {**context, "is_preview": True, "written_pages": written_pages()})


def _may_preview(request: HttpRequest) -> bool:
    return bool(request.session.session_key) and request.user.is_staff and request.user.has_perm("sales.view_sale")


def _context(sale: Sale, availability: Availability, now: datetime) -> dict[str, object]:
    offers = sale.offers.on_sale().select_related("variant__product").prefetch_related("variant__product__images")
    sale.hides_counts = availability.sale.hides_counts  # As the levels have it, if staff have just changed it.
    return {
        "sale": sale,
        "is_private": availability.sale.is_private(now),
        "terms": {name: getattr(availability.sale, name) for name in TERMS_SHOWN},
        "shelf": shelf_of(offers, availability.shown_levels),
        "is_sold_out": availability.is_sold_out(now),
        "version": availability.version(now),
    }
