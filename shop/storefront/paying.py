"""The order's page, where a hold is paid for, and where its address is corrected afterwards."""

from functools import cache
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from shop.accounts.identity import SignedIn
from shop.accounts.models import User
from shop.eligibility.lapses import is_last_chance
from shop.infra.compiled import compiled_rows
from shop.infra.error_pages import render_with_refusal
from shop.infra.recent import recent
from shop.infra.refusals import Invalid, RateLimited, Refusal
from shop.orders.addresses import AddressForm
from shop.orders.models import ADDRESS_FIELDS, Address, Order, OrderLine, PaymentStatus, Status, lines_of
from shop.orders.refusals import WrongState
from shop.orders.steps import find_order
from shop.pages.links import current_versions, recent_versions
from shop.payments.models import RefundState
from shop.payments.starting import ask_about_payment, payment_is_in_doubt, start_payment
from shop.pricing.bills import draw_up_bill
from shop.pricing.correcting import check_can_correct, correct_address
from shop.pricing.discounts import CodeUsedUp, check_uses, guess_code
from shop.pricing.models import DiscountCode
from shop.pricing.notices import recent_rates
from shop.pricing.totals import TotalChanged, previewed
from shop.sales.models import Sale

from .holds import remember_hold
from .languages import mail_in_this_language
from .pictures import cached_pictures
from .typed_address import forget_address, keep_address, kept_address, sign_in_keeping_address, typed_in
from .ways_on import order_again_url


class PaymentForm(forms.Form):
    """What the page sends beside the address."""

    discount_code = forms.CharField(
        label=gettext_lazy("Discount code"),
        required=False,
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )
    total = forms.IntegerField(required=False)  # The one that the buyer was shown.

    def __init__(self, request: SignedIn, order: Order, kept: dict[str, str] | None) -> None:
        super().__init__(request.POST or None, initial={"discount_code": order.discount_code} | (kept or {}))
        self.request, self.order = request, order
        self.code: DiscountCode | None = None

    def clean_discount_code(self) -> str | None:
        text = self.cleaned_data["discount_code"] if "discount_code" in self.data else None
        try:
            if code := guess_code(self.request, self.order, text):
                check_uses(self.order, code)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.errors["discount_code"]) from None
        except (CodeUsedUp, RateLimited) as refusal:
            raise forms.ValidationError(refusal.message) from None
        self.code = code
        return text


@never_cache
@sign_in_keeping_address
def order(request: SignedIn, order_id: UUID) -> HttpResponse:
    refusal: Refusal | None = None
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    context: dict[str, Any] = {}
    lines = cache(lambda: lines_of(order_id=order_id))  # Read at most once, and not for a buyer who leaves to pay.
    if order.current_status == Status.HELD:
        kept = kept_address(request, order)
        form, payment_form = _address_form(request, order, kept), PaymentForm(request, order, kept)
        try:
            if payment_form.is_valid() and form.is_valid():
                return forget_address(request, _pay(request, order, form.instance, payment_form))
        except Refusal as error:
            refusal = error
            order = find_order(order_id=order_id, customer_id=request.user.pk)  # It may have ended meanwhile.
        if order.current_status == Status.HELD:
            try:
                if request.method == "POST" or kept or not hasattr(order, "address"):
                    order = _as_typed(order, lines(), form, payment_form)
            except Refusal as error:  # A rule will not have this address.
                refusal = refusal or error
            context = {"form": form, "payment_form": payment_form} | _what_may_change(order, form)
            context["is_last_chance"] = is_last_chance(order)
    elif request.POST:
        refusal = WrongState(order.current_status, "paid for")

    versions = current_versions() if request.method == "POST" else recent_versions()
    pictures = cached_pictures(line.offer_id for line in lines())
    context |= {"order": order, "sale": order.sale, "lines": [(line, pictures.get(line.offer_id)) for line in lines()]}
    context |= {"terms_id": versions.get("terms"), "written_pages": set(versions)}
    context |= _money_under_way(order)
    context["order_again"] = not context.get("is_in_doubt") and order_again_url(order)
    page = remember_hold(request, render_with_refusal(request, "storefront/order.html", context, refusal), order)
    return keep_address(request, page, order.id) if context["order_again"] else page


@never_cache
@login_required
def back_from_gateway(request: SignedIn, order_id: UUID) -> HttpResponse:
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    was_asked = ask_about_payment(order)
    if Order.objects.still_held().filter(id=order_id).exists():
        if was_asked:
            messages.warning(request, _("No payment has reached us yet. If you have just paid, reload in a moment."))
        else:
            messages.warning(request, _("We could not ask whether you have paid. If you have, we will mail you soon."))
    return redirect(order)


@never_cache
@sign_in_keeping_address
def change_address(request: SignedIn, order_id: UUID) -> HttpResponse:
    order, refusal = find_order(order_id=order_id, customer_id=request.user.pk), None
    if order.current_status == Status.HELD:
        return redirect(order)
    try:
        check_can_correct(order)
    except Refusal as error:
        messages.error(request, error.message)
        return redirect(order)
    form = _address_form(request, order, kept_address(request, order))
    if form.is_valid():
        try:
            correct_address(order_id=order_id, address=form.instance)
        except Refusal as error:
            refusal = error
        else:
            messages.success(request, _("The address is changed."))
            return forget_address(request, redirect(order))
    return render_with_refusal(request, "storefront/order_address.html", {"order": order, "form": form}, refusal)


def _what_may_change(order: Order, form: AddressForm) -> dict[str, Any]:
    rates = recent_rates()
    notice = rates.for_sale(order.sale_id, order.shipping_fee, order.sale.ships_to)
    has_own_rules = any(not path.startswith("shop.pricing.") for path in settings.PRICING_RULES)
    return {
        "known_rates": rates,
        "notice": notice,
        "is_provisional": notice.waits_for_address and not form.destination,
        "place_matters": notice.includes_tax or notice.adds_tax or has_own_rules,  # And not only the country.
    }


def _money_under_way(order: Order) -> dict[str, Any]:
    if order.payment_status == PaymentStatus.UNPAID:
        return {"is_in_doubt": order.current_status != Status.HELD and payment_is_in_doubt(order)}
    refunds = list(order.refunds.all())
    owed = sum(refund.amount for refund in refunds if refund.state == RefundState.OWED)
    return {
        "refund_owed": owed,
        "refund_failed": not owed and any(each.state == RefundState.FAILED for each in refunds),
    }


def _address_form(request: SignedIn, order: Order, kept: dict[str, str] | None) -> AddressForm:
    address, data, initial = getattr(order, "address", None), request.POST or None, kept
    if "update" in request.POST:  # They are still filling it in, so nothing is wrong yet.
        data, initial = None, dict.fromkeys(ADDRESS_FIELDS, "") | typed_in(request)
    elif data is None and address is None and kept is None:
        initial = _last_address(request.user, order.sale.ships_to)
        if not initial:
            return _blank_form(order.sale, get_language())
    return AddressForm(data, sale=order.sale, instance=address, initial=initial)


@recent
def _blank_form(sale: Sale, language: str | None) -> AddressForm:
    return AddressForm(sale=sale)


def _last_address(customer: User, ships_to: list[str]) -> dict[str, Any]:
    """So that a regular spends none of the hold typing."""
    rows = _newest_address(customer_id=customer.pk, countries="|".join(ships_to))
    return dict(zip(ADDRESS_FIELDS, rows[0], strict=True)) if rows else {}


@compiled_rows
def _newest_address(*, customer_id: int, countries: str) -> QuerySet[Address, Any]:
    """`countries` is a pattern, so that one query also serves a sale that ships anywhere: an empty one fits all."""
    addresses = Address.objects.filter(order__customer=customer_id, country__regex=countries)
    return addresses.order_by("-order__created_at").values_list(*ADDRESS_FIELDS)[:1]


def _pay(request: SignedIn, order: Order, address: Address, form: PaymentForm) -> HttpResponse:
    mail_in_this_language(request.user)
    code, total, terms = form.cleaned_data["discount_code"], form.cleaned_data["total"], request.POST.get("terms")
    try:
        return redirect(start_payment(order, address, terms_seen=terms, discount_code=code, total_seen=total))
    except TotalChanged:  # The address is saved, and the page now has its total.
        messages.warning(request, _("Check the total below, and then continue to payment."))
        return redirect(order)


def _as_typed(order: Order, lines: list[OrderLine], form: AddressForm, payment_form: PaymentForm) -> Order:
    """The order with the total that the forms would give it. Nothing is saved."""
    address = form.so_far()
    if address is None and payment_form.code is None:
        return order
    return previewed(draw_up_bill(order, lines, address or Address(), payment_form.code))
