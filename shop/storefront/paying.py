"""The order's page, where a hold is paid for."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from shop.accounts.models import User
from shop.infra.error_pages import render_with_refusal
from shop.infra.refusals import Refusal
from shop.orders.addresses import AddressForm
from shop.orders.models import Address, Order, Status
from shop.orders.steps import find_order
from shop.pages.links import current_versions
from shop.payments.starting import ask_about_payment, start_payment

from .orders import SignedIn
from .shelf import cached_pictures


@never_cache
@login_required
def order(request: SignedIn, order_id: UUID) -> HttpResponse:
    order, refusal = find_order(order_id=order_id, customer_id=request.user.pk), None
    address = getattr(order, "address", None)
    is_blank = request.method != "POST" and address is None and order.current_status == Status.HELD
    initial = _last_address(request.user) if is_blank else None
    form = AddressForm(request.POST or None, sale=order.sale, instance=address, initial=initial)
    if form.is_valid():
        if request.user.language != get_language():  # For the mail about this order.
            User.objects.filter(pk=request.user.pk).update(language=get_language())
        try:
            return redirect(start_payment(order, form.instance, terms_seen=request.POST.get("terms")))
        except Refusal as error:
            refusal = error
            order = find_order(order_id=order_id, customer_id=request.user.pk)  # It may have ended meanwhile.
    lines, versions = list(order.lines.all()), current_versions()
    pictures = cached_pictures(line.product_id for line in lines)
    context = {"order": order, "lines": [(line, pictures.get(line.product_id)) for line in lines], "form": form}
    context |= {"terms_id": versions.get("terms"), "written_pages": set(versions)}
    return render_with_refusal(request, "storefront/order.html", context, refusal)


@never_cache
@login_required
def back_from_gateway(request: SignedIn, order_id: UUID) -> HttpResponse:
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    ask_about_payment(order)
    if Order.objects.still_held().filter(id=order_id).exists():
        messages.warning(request, _("No payment has reached us yet. If you have just paid, reload in a moment."))
    return redirect(order)


def _last_address(customer: User) -> dict[str, Any]:
    """So that a regular spends none of the hold typing."""
    addresses = Address.objects.filter(order__customer=customer).order_by("order__created_at")
    return dict(addresses.values(*AddressForm.Meta.fields).last() or {})
