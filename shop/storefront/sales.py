"""Public pages. They are the same for everyone and never touch the session, so that NGINX may cache them."""

from django.db.models import Min, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_safe

from shop.catalog.currency import currency_mismatch
from shop.infra.refusals import Unavailable
from shop.sales.models import Offer, Sale, SaleState
from shop.snapshots.reading import current_availability

from .sharing import shared_page
from .shelf import shelf_of

SALES_ON_HOME = 50
OFFERS_ON_HOME = 12  # Of each sale. Enough to find four products among their variants.


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if currency_mismatch():  # It was changed under this node.
        raise Unavailable
    now = timezone.now()
    offers = Offer.objects.select_related("variant__product").prefetch_related("variant__product__images")
    sales = (
        Sale.objects.filter(Q(ends_at=None) | Q(ends_at__gt=now))
        .annotate(lowest_price=Min("offers__price"))
        .filter(lowest_price__isnull=False)
        .prefetch_related(Prefetch("offers", offers[:OFFERS_ON_HOME], to_attr="first_offers"))
        .order_by("starts_at", "id")[:SALES_ON_HOME]
    )
    context: dict[str, object] = {}
    if sales:
        featured = next((sale for sale in sales if sale.state == SaleState.OPEN), sales[0])
        first_of_each = {offer.variant.product_id: offer for offer in reversed(featured.first_offers)}
        context = {
            "featured": featured,
            "highlights": sorted(first_of_each.values(), key=lambda offer: offer.id)[:4],
            "others": [sale for sale in sales if sale != featured],
        }
    return shared_page(request, "storefront/home.html", context, now)


@require_safe
def sale(request: HttpRequest, slug: str) -> HttpResponse:
    availability, now = current_availability(slug), timezone.now()
    sale = get_object_or_404(Sale, slug=slug)
    offers = sale.offers.select_related("variant__product").prefetch_related("variant__product__images")
    context = {
        "sale": sale,
        "shelf": shelf_of(offers, availability.levels),
        "is_sold_out": availability.is_sold_out(now),
        "version": availability.version(now),
    }
    return shared_page(request, "storefront/sale.html", context, now)
