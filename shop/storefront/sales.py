"""Public pages. They are the same for everyone and never touch the session, so that a proxy may cache them."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_safe

from shop.infra.edge import shared_for_a_second
from shop.orders.availability import current_availability
from shop.sales.models import Sale

SALES_ON_HOME = 50


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    sales = Sale.objects.filter(Q(ends_at=None) | Q(ends_at__gt=timezone.now())).order_by("starts_at")
    return render(request, "storefront/home.html", {"sales": sales[:SALES_ON_HOME]})


@require_safe
def sale(request: HttpRequest, slug: str) -> HttpResponse:
    availability, now = current_availability(slug), timezone.now()
    levels = availability.levels
    sale = get_object_or_404(Sale, slug=slug)
    offers = sale.offers.select_related("variant__product").prefetch_related("variant__product__images")
    shelf = [(offer, levels[offer.variant.sku]) for offer in offers if offer.variant.sku in levels]
    page = render_to_string(
        "storefront/sale.html", {"sale": sale, "shelf": shelf, "version": availability.version(now)}, request
    )
    # An old copy is better than a stampede, and the page brings itself up to date.
    return HttpResponse(page, headers=shared_for_a_second(now, while_refilling=30))
