"""Fulfil, refund and export: for orders chosen in the list, and the first two on an order's own page."""

from collections.abc import Callable
from functools import partial

from django.contrib import admin, messages
from django.contrib.admin.options import ActionLocation
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from shop.orders.models import Order
from shop.orders.refusals import WrongState
from shop.orders.steps import fulfil_order
from shop.payments.refunding import refund_order

from .order_export import csv_response

MOST_AT_ONCE = 200  # Each order is a transaction of its own, and all must fit in one request.
BOTH_PAGES = [ActionLocation.CHANGE_LIST, ActionLocation.CHANGE_FORM]


@admin.action(description="Mark as fulfilled", permissions=["fulfil"], location=BOTH_PAGES)
def fulfil(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> None:
    if _few_enough(request, orders):
        _do_each(page, request, orders, fulfil_order, "Fulfilled")


@admin.action(description="Refund", permissions=["refund"], location=BOTH_PAGES)
def refund(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse | None:
    if not _few_enough(request, orders):
        return None
    if "confirmed" not in request.POST:
        context = {**page.admin_site.each_context(request), "title": "Refund", "orders": orders}
        context["action_field"] = "action" if "action" in request.POST else "CHANGE_FORM-action"
        return render(request, "dashboard/confirm_refund.html", context)
    restock = "restock" in request.POST
    done = "Refunded and restocked" if restock else "Refunded"
    _do_each(page, request, orders, partial(refund_order, restock=restock), done)
    return None


@admin.action(description="Export as CSV", permissions=["view"])
def export(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> StreamingHttpResponse:
    return csv_response(request, orders)


def _few_enough(request: HttpRequest, orders: QuerySet[Order]) -> bool:
    if too_many := orders.count() > MOST_AT_ONCE:
        messages.error(request, f"Choose at most {MOST_AT_ONCE} orders at a time.")
    return not too_many


def _do_each(
    page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order], step: Callable[..., None], done: str
) -> None:
    count = 0
    for order in orders:
        try:
            step(order_id=order.id, record=partial(page.log_change, request, order, done))
        except WrongState as refusal:
            messages.warning(request, f"{order}: {refusal.message}")
        else:
            count += 1
    if count:
        messages.success(request, f"{done}: {count} of {len(orders)}.")
