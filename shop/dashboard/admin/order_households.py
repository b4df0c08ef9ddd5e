"""A sale's orders and entries that share a parcel address. People do share homes, so staff decide."""

from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from shop.entries.models import Entry
from shop.orders.households import Place, group_by_door
from shop.orders.models import COUNTS_TOWARDS_LIMIT, Address, Order
from shop.sales.models import Sale

from .order_cancelling import call_off

PER_PAGE = 50


def households(page: admin.ModelAdmin, request: HttpRequest, sale_id: int) -> HttpResponse:
    sale = get_object_or_404(Sale, pk=sale_id)
    if request.method == "POST":
        return call_off(page, request) or redirect(request.get_full_path())
    groups = Paginator(_sharing(sale), PER_PAGE).get_page(request.GET.get("page"))
    context = {"title": f"Shared addresses in {sale}", "sale": sale, "page": groups, "groups": _rows(sale, groups)}
    return render(request, "dashboard/order_households.html", page.admin_site.each_context(request) | context)


def _orders(sale: Sale) -> Any:
    return sale.orders.filter(status__in=COUNTS_TOWARDS_LIMIT).exclude(id__in=sale.orders.lapsed())


def _sharing(sale: Sale) -> list[list[tuple[int, Any]]]:
    """Groups of (customer's id, id of the order that has the address), largest first."""
    columns = ["order__customer", "order", *Place._fields]
    given = list(Address.objects.filter(order__in=_orders(sale)).values_list(*columns))
    # An entry has no address, and nor has a hold before its payment: these go by the customer's latest.
    others = sale.entries.unsettled().values("customer").union(_orders(sale).filter(address=None).values("customer"))
    latest = Address.objects.filter(order__customer__in=others).order_by("order__customer", "-order__created_at")
    rows = [*given, *latest.distinct("order__customer").values_list(*columns)]
    groups = group_by_door({(customer, order): Place(*place) for customer, order, *place in rows})
    shared = [sorted(group) for group in groups if len({customer for customer, _ in group}) > 1]
    return sorted(shared, key=lambda group: (-len(group), group))


def _rows(sale: Sale, groups: Any) -> list[list[dict[str, Any]]]:
    customers = {customer for group in groups for customer, _ in group}
    addresses = Address.objects.in_bulk([order for group in groups for _, order in group])
    orders: dict[int, list[Order]] = {customer: [] for customer in customers}
    entries: dict[int, list[Entry]] = {customer: [] for customer in customers}
    for order in _orders(sale).filter(customer__in=customers).select_related("customer", "address"):
        orders[order.customer_id].append(order)
    for entry in sale.entries.unsettled().filter(customer__in=customers).select_related("customer", "offer__variant"):
        entries[entry.customer_id].append(entry)

    def of(group: list[tuple[int, Any]]) -> list[dict[str, Any]]:
        here, rows = {order for _, order in group}, []
        for customer, source in dict(group).items():
            for order in orders[customer]:
                if order.id in here or not hasattr(order, "address"):
                    rows.append({"order": order, "address": addresses.get(order.id) or addresses[source]})
            rows += [{"entry": entry, "address": addresses[source]} for entry in entries[customer]]
        return rows

    return [of(group) for group in groups]
