"""Call off several things at once: cancel holds, remove entries and refund paid orders."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from shop.entries.entering import remove_entry
from shop.entries.models import Entry
from shop.orders.models import Order, Status
from shop.orders.steps import cancel_hold

from . import order_refunds
from .order_seen import MOST_AT_ONCE, do_each


class Chosen(forms.Form):
    """What staff saw as a hold stays one: should it be paid meanwhile, it is left alone, and not refunded."""

    hold = forms.ModelMultipleChoiceField(Order.objects.select_related("customer"), required=False)
    entry = forms.ModelMultipleChoiceField(Entry.objects.select_related("customer"), required=False)
    paid = forms.ModelMultipleChoiceField(Order.objects.select_related("customer"), required=False)


def call_off(page: Any, request: HttpRequest) -> HttpResponse | None:
    """The page that asks, or None once it is done."""
    fields = request.POST.copy()
    fields.setlist("paid", fields.getlist("_selected_action"))
    if not (form := Chosen(fields)).is_valid():
        raise BadRequest("This names an order or an entry that there is not.")
    holds, entries, paid = (form.cleaned_data[name] for name in ("hold", "entry", "paid"))
    if holds or entries:
        page.require(request, "cancel")
    if paid:
        page.require(request, "refund")

    if not 0 < len(holds) + len(entries) + len(paid) <= MOST_AT_ONCE:
        messages.error(request, f"Choose from 1 to {MOST_AT_ONCE} at a time.")
    elif "confirmed" not in request.POST:
        return order_refunds.ask_about_the_rest(page, request, paid, holds=holds, entries=entries)
    else:
        # Entries first, or the units of the others would be offered to them.
        do_each(page, request, entries, lambda entry, record: remove_entry(entry_id=entry.pk, record=record), "Removed")
        cancel_holds(page, request, holds)
        do_each(page, request, paid, partial(order_refunds.refund_the_rest, request), order_refunds.done(request))
    return None


def cancel_holds(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> None:
    # A double tap finds it done.
    holds = [order for order in orders if order.status != Status.CANCELLED]
    do_each(page, request, holds, lambda order, record: cancel_hold(order_id=order.id, record=record), "Cancelled")
