"""The order's page, where a hold is paid for."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from shop.infra.refusals import Refusal
from shop.orders.addresses import AddressForm
from shop.orders.finding import find_order
from shop.payments.starting import ask_about_payment, start_payment

from .errors import render_with_refusal
from .orders import SignedIn


@never_cache
@login_required
def order(request: SignedIn, order_id: UUID) -> HttpResponse:
    order, refusal = find_order(order_id=order_id, customer_id=request.user.pk), None
    form = AddressForm(request.POST or None, sale=order.sale, instance=getattr(order, "address", None))
    if form.is_valid():
        try:
            return redirect(start_payment(order, form.instance))
        except Refusal as error:
            refusal = error
    return render_with_refusal(request, "storefront/order.html", {"order": order, "form": form}, refusal)


@never_cache
@login_required
def back_from_gateway(request: SignedIn, order_id: UUID) -> HttpResponse:
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    ask_about_payment(order)
    return redirect(order)
