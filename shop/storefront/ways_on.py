"""Where a shopper can go when they cannot buy what they came for."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from shop.orders.models import Order, PaymentStatus, Status
from shop.sales.models import SaleState
from shop.snapshots.availability import SaleTerms

from .buy_links import Wanted, buy_url


def entry_url(slug: str, sku: str) -> str:
    return reverse("entry", args=[slug], query={"sku": sku})


def not_in_sale(request: HttpRequest, sale: SaleTerms, names: Sequence[str] = ()) -> HttpResponse:
    return render(request, "storefront/not_in_sale.html", {"sale": sale, "names": names}, status=404)


def is_still_offered(order: Order) -> bool:
    """Some of it, whatever the stock."""
    if order.sale.state == SaleState.ENDED or not order.sale.is_published:
        return False
    return order.lines.filter(offer__withdrawn_at=None).exists()


def order_again_url(order: Order) -> str | None:
    """For a hold that came to nothing. The address has no key, so the form gets a new one."""
    has_ended = order.current_status in {Status.CANCELLED, Status.EXPIRED}
    if not has_ended or order.payment_status == PaymentStatus.PAID:
        return None
    if order.sale.draws_at or not is_still_offered(order):
        return None
    return buy_url(order.sale.slug, [Wanted(line.sku, line.offer_id, line.quantity) for line in order.lines.all()])
