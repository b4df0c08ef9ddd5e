"""What staff do to one order, on its own page."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac

from shop.infra.refusals import Refusal
from shop.orders.addresses import AddressForm
from shop.orders.models import ADDRESS_FIELDS, Address, Order, Status
from shop.orders.steps import OrderChanged, correct_tracking, fulfil_once
from shop.orders.tracking import TRACKING_PAGES, Tracking, TrackingForm
from shop.pricing.correcting import check_can_correct, correct_address
from shop.warehouse import handing_over

CHANGED = "The address or the units have changed since you opened the page. Nothing was done: look at them again."


def parcel_mark(order: Order) -> str:
    """Stands for what goes where. A form sends it back, so that nobody acts on an address that is out of date."""
    address = Address.objects.filter(order=order).values_list(*ADDRESS_FIELDS).first()
    units = list(order.refunds.exclude(units={}).values_list("id", flat=True))  # Those that are not to be packed.
    return salted_hmac("parcel", repr((address, units)), algorithm="sha256").hexdigest()[:16]


def shipping_context(order: Order) -> dict[str, Any]:
    usual = Tracking(order.carrier, order.tracking_number)
    form = TrackingForm(initial=asdict(usual) | ({} if usual.is_on(order) else {"tracking_url": order.tracking_url}))
    # An order that is not yet shipped has no number to correct, which is not the same as an empty one.
    seen = order.tracking_number if order.status == Status.FULFILLED else None
    return {"tracking_form": form, "carriers": TRACKING_PAGES, "parcel": parcel_mark(order), "tracking_seen": seen}


def ship(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse | None:
    form, seen = TrackingForm(request.POST), request.POST.get("tracking_seen")
    if not form.is_valid():
        context = {"title": f"Ship {order}", "order": order, **shipping_context(order), "tracking_form": form}
        context |= {"parcel": request.POST.get("parcel", ""), "tracking_seen": seen}
        return render(request, "dashboard/order_ship.html", page.admin_site.each_context(request) | context)
    if seen is not None:
        record = partial(page.log_change, request, order, "Tracking changed")
        correct_tracking(order_id=order.id, seen=seen, tracking=form.tracking, record=record)
    else:
        checked = partial(_record_if_unchanged, page, request, order, "Fulfilled")
        fulfil_once(order_id=order.id, tracking=form.tracking, record=checked)
    messages.success(request, f"{order} is fulfilled, and its buyer is told.")
    return None


def hand_over(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> None:
    record = partial(_record_if_unchanged, page, request, order, "Started packing")
    if not handing_over.hand_over(order.id, record=record):
        messages.warning(request, f"{order} is with the warehouse already, or is not to be shipped.")


def take_back(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> None:
    record = partial(page.log_change, request, order, "Taken back from the warehouse")
    if handing_over.take_back(order.id, record=record):
        messages.warning(request, f"{order} will be in the next batch. Tell the warehouse not to pack it until then.")


def address(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse:
    back, mark = redirect("admin:orders_order_change", order.id), parcel_mark(order)
    stored = Address.objects.filter(order=order).first()
    form = AddressForm(request.POST if request.method == "POST" else None, sale=order.sale, instance=stored)
    try:
        check_can_correct(order)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return back
    if form.is_valid():
        if not form.has_changed():  # As after a double tap.
            return back
        try:
            if request.POST.get("parcel", mark) != mark:
                raise OrderChanged(
                    f"While you typed, it became: {getattr(order, 'address', '')}. Save again to replace it."
                )
            record = partial(page.log_change, request, order, "Address corrected")
            correct_address(order_id=order.id, address=form.instance, record=record)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, "The address is corrected.")
            return back
    context = {"title": f"Address of {order}", "order": order, "form": form, "parcel": mark}
    return render(request, "dashboard/order_address.html", page.admin_site.each_context(request) | context)


def _record_if_unchanged(page: admin.ModelAdmin, request: HttpRequest, order: Order, done: str) -> None:
    """The step has locked the order, and is undone by the refusal."""
    if (seen := request.POST.get("parcel")) and seen != parcel_mark(order):
        raise OrderChanged(CHANGED)
    page.log_change(request, order, done)
