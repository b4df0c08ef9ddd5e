"""What staff do to the orders that they choose in the list."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone

from shop.orders.models import Order
from shop.orders.steps import OrderChanged, fulfil_order

from . import order_refunds, order_warehouse
from .order_cancelling import cancel_holds
from .order_export import FORMS, download
from .order_seen import MOST_AT_ONCE, do_each, seen_at


@admin.action(description="Send to the warehouse", permissions=["fulfil"])
def send(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse:
    return order_warehouse.send(request, orders)


@admin.action(description="Mark as fulfilled", permissions=["fulfil"])
def fulfil(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> None:
    def step(order: Order, record: Callable[[], object]) -> None:
        if shown and order.paid_at and order.paid_at > shown:
            raise OrderChanged("It was paid after the list was shown, so it is left out.")
        fulfil_order(order_id=order.id, record=record)

    shown = seen_at(request)
    if _few_enough(request, orders):
        do_each(page, request, orders, step, "Fulfilled")


@admin.action(description="Refund", permissions=["refund"])
def refund(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse | None:
    if not _few_enough(request, orders):
        return None
    if "confirmed" not in request.POST:
        return order_refunds.ask_about_the_rest(page, request, orders)
    do_each(page, request, orders, partial(order_refunds.refund_the_rest, request), order_refunds.done(request))
    return None


@admin.action(description="Cancel holds", permissions=["cancel"])
def cancel(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> None:
    if _few_enough(request, orders):
        cancel_holds(page, request, orders)


def exporting(form: str) -> Any:
    def export(page: admin.ModelAdmin, request: HttpRequest, orders: QuerySet[Order]) -> StreamingHttpResponse:
        return download(request, orders, form, name=f"orders-{timezone.localdate()}")

    export.__name__ = "export" if form == "orders.csv" else f"export_{form.replace('.', '_')}"
    return admin.action(export, description=f"Export {FORMS[form]}".replace(" orders", ""), permissions=["view"])


def _few_enough(request: HttpRequest, orders: QuerySet[Order]) -> bool:
    # A list that was too long to send its ids back may have grown short since.
    is_unseen = request.POST.get("select_across", "0") != "0" and not request.POST.get("seen_ids")
    if too_many := is_unseen or orders.count() > MOST_AT_ONCE:
        messages.error(request, f"Choose at most {MOST_AT_ONCE} orders at a time.")
    return not too_many
