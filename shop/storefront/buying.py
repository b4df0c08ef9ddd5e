"""The small, personal form behind the sale page's "Buy"."""

import uuid

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from shop.accounts.identity import Identity
from shop.checkout.placing import place_order
from shop.checkout.refusals import KeyReused
from shop.checkout.request import KEY_PATTERN, MOST_OF_A_LINE, OrderRequest
from shop.infra.refusals import NotFound, NotSignedIn, Refusal
from shop.orders.availability import current_availability
from shop.orders.models import KEY_LENGTH, Order
from shop.waiting.line import State
from shop.waiting.room import find_place

from .errors import render_with_refusal


class BuyForm(forms.Form):
    quantity = forms.IntegerField(min_value=1, max_value=MOST_OF_A_LINE, initial=1)
    # Made when the form is shown, so that a double click or a reload repeats one order.
    key = forms.RegexField(KEY_PATTERN, max_length=KEY_LENGTH, widget=forms.HiddenInput, initial=uuid.uuid4)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def buy(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return _buy(request, slug, Identity.from_session(request.session))
    except NotSignedIn:
        return redirect_to_login(request.get_full_path())


def _buy(request: HttpRequest, slug: str, buyer: Identity) -> HttpResponse:
    sku, availability = request.GET.get("sku", ""), current_availability(slug)
    if sku not in availability.offers:
        raise NotFound("That product is not in this sale.")

    form, refusal = BuyForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        key, quantity = form.cleaned_data["key"], form.cleaned_data["quantity"]
        try:
            return redirect(place_order(OrderRequest(buyer, slug, key, {sku: quantity})).order)
        except KeyReused:  # They went back and changed the quantity: show the order that this form made.
            return redirect(Order.objects.get(customer_id=buyer.user_id, idempotency_key=key))
        except NotSignedIn:
            raise
        except Refusal as error:
            refusal = error

    # Only now: a repeat of an order that was placed gets that order, even after the turn.
    place = find_place(availability, buyer) if availability.sale.queue_rate else None
    if place and place.state != State.ADMITTED:
        return redirect(reverse("waiting_room", args=[slug], query={"sku": sku}))

    context = {"sale": availability.sale, "offer": availability.offers[sku], "form": form, "place": place}
    return render_with_refusal(request, "storefront/buy.html", context, refusal)
