from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import ActionLocation, IncorrectLookupParameters, get_content_type_for_model
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.urls import URLPattern, path
from django.utils.formats import date_format
from django.utils.timezone import localtime

from shop.catalog.money import format_money
from shop.dashboard.templatetags.merchant import badge
from shop.orders.models import Order

from . import order_actions
from .order_export import csv_response
from .order_list import OrderPaginator, StatusFilter, search
from .read_only import ReadOnly


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin):
    change_form_template, change_list_template = "dashboard/order.html", "dashboard/orders.html"
    list_display = ["order", "placed", "buyer", "sale", "state", "payment", "amount"]
    list_filter = [StatusFilter, "payment_status", "sale", "created_at"]
    list_per_page = 50
    search_fields = ["customer__email"]  # This only shows the box: see `get_search_results`.
    search_help_text = "The start of an order's number, of the buyer's email, or of a name on the parcel."
    ordering = ["-created_at"]
    sortable_by = ["placed", "amount"]
    show_full_result_count, show_facets = False, admin.ShowFacets.NEVER
    view_on_site = False  # Only its buyer can open an order there.
    fields = ["id"]
    actions = [order_actions.fulfil, order_actions.refund, order_actions.export]

    def get_urls(self) -> list[URLPattern]:
        return [path("export/", self.admin_site.admin_view(self.export), name="export_orders"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Order]:
        return super().get_queryset(request).select_related("customer", "sale")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Order], search_term: str) -> Any:
        return search(queryset, search_term) if search_term.strip() else queryset, False

    def get_paginator(self, request: HttpRequest, queryset: QuerySet[Order], per_page: int, *args: Any) -> Any:
        if queryset.model is not Order:  # Django pages an order's history with this too.
            return super().get_paginator(request, queryset, per_page, *args)
        return OrderPaginator(queryset, per_page, is_search=bool(request.GET.get("q")))

    def order(self, order: Order) -> str:
        return order.number

    @admin.display(ordering="created_at")
    def placed(self, order: Order) -> str:
        return date_format(localtime(order.created_at), "j M Y, H:i")

    def payment(self, order: Order) -> str:
        return order.get_payment_status_display()

    def buyer(self, order: Order) -> str:
        return order.customer.email

    @admin.display(description="status")
    def state(self, order: Order) -> str:
        return badge(order.current_status)

    @admin.display(description="total", ordering="total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.fulfil_order")

    def has_refund_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.refund_order")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if request.method == "POST":
            return self.run_action(request, object_id)
        log = LogEntry.objects.filter(content_type=get_content_type_for_model(Order), object_id=object_id)
        return super().change_view(request, object_id, form_url, {"log": log.select_related("user")})

    def run_action(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """Django would run it in a transaction, but each step must commit by itself."""
        allowed = self.get_actions(request, action_location=ActionLocation.CHANGE_FORM)
        action = allowed.get(request.POST.get("CHANGE_FORM-action", ""))
        if not (action and self.has_view_permission(request)):
            raise PermissionDenied
        if not (order := self.get_object(request, object_id)):
            raise Http404
        response = action.func(self, request, self.get_queryset(request).filter(pk=order.pk))
        return response if isinstance(response, HttpResponse) else HttpResponseRedirect(request.get_full_path())

    def export(self, request: HttpRequest) -> Any:
        """All that the list shows with the same search and filters."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            return csv_response(request, self.get_changelist_instance(request).queryset)
        except IncorrectLookupParameters:
            return HttpResponseBadRequest("The order list has no such filter.")
