"""A customer's own orders."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from shop.accounts.identity import SignedIn
from shop.orders.refusals import WrongState
from shop.orders.steps import cancel_order, orders_of

from .shelf import first_pictures


@never_cache
@login_required
def order_list(request: SignedIn) -> HttpResponse:
    page = Paginator(orders_of(request.user.pk), 25).get_page(request.GET.get("page"))
    pictures = first_pictures({line.product_id for order in page for line in order.lines.all()})
    rows = [(order, next((pictures.get(line.product_id) for line in order.lines.all()), None)) for order in page]
    return render(request, "storefront/orders.html", {"page": page, "rows": rows})


@login_required
def cancel(request: SignedIn, order_id: UUID) -> HttpResponse:
    if request.method == "POST":  # Someone who had to sign in first comes back with a GET.
        try:
            cancel_order(order_id=order_id, customer_id=request.user.pk)
        except WrongState as refusal:
            messages.error(request, refusal.message)
    return redirect("order", order_id)
