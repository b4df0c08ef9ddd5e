"""Refund all that is left of orders, or a part of one.

Each form has a key, so that sending it twice refunds once, and says what it saw left, so that an old one is refused.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from babel.numbers import get_currency_precision
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from shop.catalog.money import format_money, to_decimal
from shop.infra.refusals import Invalid, Refusal
from shop.orders.models import Order
from shop.payments.refunding import can_be_refunded, left_to_refund, refund_order, units_left, worth_of


class Confirmation(forms.Form):
    key = forms.UUIDField(required=False)
    left = forms.IntegerField(required=False)
    restock = forms.BooleanField(required=False)


class PartForm(forms.Form):
    shipping = forms.BooleanField(required=False, label="Refund shipping too")
    restock = forms.BooleanField(required=False, label="Put these units back on sale")
    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
    left = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, order: Order, data: Any) -> None:
        super().__init__(data, initial={"left": left_to_refund(order)})
        self.order, self.places = order, get_currency_precision(order.currency)
        self.fields["amount"] = forms.DecimalField(
            label=f"Amount in {order.currency}",
            required=False,
            min_value=to_decimal(1, order.currency),
            max_value=to_decimal(order.total, order.currency),
            decimal_places=self.places,
            help_text="Leave it empty to give back what the chosen units cost, with their tax and discount.",
        )
        self.lines = {f"line_{line.id}": line for line in order.lines.all()}
        left = units_left(order)
        for name, line in self.lines.items():
            # What is left is checked with the order locked: a repeat of this form must still be valid.
            self.fields[name] = forms.IntegerField(
                label=f"Units of {line.name} ({left[line.id]} left)",
                required=False,
                min_value=0,
                max_value=line.quantity,
            )

    def line_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.lines]

    def chosen(self) -> list[tuple[Any, int]]:
        return [(line, units) for name, line in self.lines.items() if (units := self.cleaned_data.get(name))]

    def clean(self) -> None:
        if not self.errors and not self.chosen():
            if not (self.cleaned_data["amount"] or self.cleaned_data["shipping"]):
                raise forms.ValidationError("Choose units, or give an amount.")
            if self.cleaned_data["restock"]:
                raise forms.ValidationError("Choose the units to put back on sale.")

    def request(self) -> dict[str, Any]:
        amount = self.cleaned_data["amount"]
        lines = {line.id: units for line, units in self.chosen()}
        return {
            "amount": int(amount.scaleb(self.places)) if amount else None,
            "lines": lines or None,
            "shipping": self.cleaned_data["shipping"],
        }


def ask_about_the_rest(
    page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order], **to_cancel: QuerySet
) -> HttpResponse:
    refunds, others, sums = [], [], dict[str, int]()
    for order in orders.prefetch_related("lines", "refunds"):
        try:
            amount = worth_of(order).amount
        except Refusal as refusal:
            others.append((order, refusal.message))
        else:
            refunds.append((order, amount))
            sums[order.currency] = sums.get(order.currency, 0) + amount
    context = {
        "title": "Refund" if not any(to_cancel.values()) else "Cancel and refund" if refunds else "Cancel these",
        **to_cancel,
        "refunds": refunds,
        "others": others,
        "sum": " and ".join(format_money(amount, currency) for currency, amount in sums.items()),
        "key": uuid4(),
        "action_field": "action" if "action" in request.POST else "CHANGE_FORM-action",
    }
    return render(request, "dashboard/confirm_refund.html", page.admin_site.each_context(request) | context)


def done(request: HttpRequest) -> str:
    return "Refunded and restocked" if "restock" in request.POST else "Refunded"


def refund_the_rest(request: HttpRequest, order: Order, record: Callable[[], object]) -> None:
    form = Confirmation(request.POST.dict() | {"left": request.POST.get(f"left_{order.id}")})
    if not form.is_valid():
        raise BadRequest("This is not the form that confirms a refund.")
    key, left, restock = (form.cleaned_data[name] for name in ("key", "left", "restock"))
    refund_order(
        order_id=order.id, restock=restock, key=f"{key}:{order.id}" if key else "", left_seen=left, record=record
    )


def refund_a_part(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse:
    form, amount = PartForm(order, request.POST if request.method == "POST" else None), None
    back = redirect("admin:orders_order_change", order.id)
    if form.is_valid() and "edit" not in request.POST:
        try:
            if "confirmed" in request.POST:
                _refund(page, request, form)
                return back
            amount = worth_of(order, **form.request()).amount
        except Refusal as refusal:
            form.add_error(None, " ".join(refusal.errors.values()) if isinstance(refusal, Invalid) else refusal.message)
    if not can_be_refunded(order):
        messages.error(request, f"Nothing of {order} can be refunded now.")
        return back
    left = left_to_refund(order)
    if form.is_bound:  # The page says what is left now, and the next tap answers to that.
        is_stale = form.data.get("left") != str(left) and not form.non_field_errors()
        form.data = {name: form.data[name] for name in form.data} | {"left": left}
        if amount is not None or "key" in form.errors:
            form.data["key"] = uuid4()
        if is_stale:
            messages.warning(request, "This order was refunded in part while the form was open. Check what is left.")
    context = {"title": f"Refund a part of {order}", "order": order, "form": form, "left": left, "amount": amount}
    return render(request, "dashboard/order_refund.html", page.admin_site.each_context(request) | context)


def _refund(page: admin.ModelAdmin, request: HttpRequest, form: PartForm) -> None:
    order, given = form.order, form.cleaned_data
    done = "Refunded a part" + (" and restocked it" if given["restock"] else "")
    refund = refund_order(
        order_id=order.id,
        **form.request(),
        restock=given["restock"],
        key=str(given["key"]),
        left_seen=given["left"],
        record=partial(page.log_change, request, order, done),
    )
    money = format_money(refund.amount, order.currency)
    messages.success(request, f"{money} is being refunded. The buyer is told once the gateway has agreed.")
