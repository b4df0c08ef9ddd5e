"""A customer's own orders."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from shop.accounts.identity import SignedIn
from shop.orders.refusals import WrongState
from shop.orders.steps import cancel_order, orders_of

from .basket import return_to_basket
from .pictures import pictures_of
from .ways_on import is_still_offered


@never_cache
@login_required
def order_list(request: SignedIn) -> HttpResponse:
    page = Paginator(orders_of(request.user.pk), 25).get_page(request.GET.get("page"))
    first_offers = {order: next((line.offer_id for line in order.lines.all()), 0) for order in page}
    pictures = pictures_of(first_offers.values())
    rows = [(order, pictures.get(offer_id)) for order, offer_id in first_offers.items()]
    return render(request, "storefront/orders.html", {"page": page, "rows": rows})


@login_required
def cancel(request: SignedIn, order_id: UUID) -> HttpResponse:
    response = redirect("order", order_id)
    if request.method != "POST":  # Someone who had to sign in first comes back with a GET.
        return response
    try:
        order = cancel_order(order_id=order_id, customer_id=request.user.pk)
    except WrongState as refusal:
        messages.error(request, refusal.message)
        return response
    if order.idempotency_key.startswith("offered:"):  # By a raffle or a waiting list, which has a next in line.
        return response
    if not is_still_offered(order):
        return response
    messages.success(request, _("What you had ordered is back in your basket."))
    return return_to_basket(request, response, order)
