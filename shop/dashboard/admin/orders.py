from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import IncorrectLookupParameters, get_content_type_for_model
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localdate, localtime

from shop.catalog.money import format_money
from shop.dashboard.templatetags.merchant import badge, order_badges
from shop.infra.refusals import Refusal
from shop.orders.models import Order
from shop.orders.steps import CONTESTED
from shop.payments.refunding import can_be_refunded, units_left
from shop.warehouse.models import Delivery

from . import order_actions, order_households, order_refunds, order_steps, order_warehouse
from .order_export import FORMS, download
from .order_list import BatchFilter, OrderPaginator, ShippingFilter, StatusFilter, search
from .order_seen import RememberingList, all_that_was_listed
from .read_only import ReadOnly


def _refund(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> HttpResponse | None:
    return order_actions.refund(page, request, page.get_queryset(request).filter(pk=order.pk))


def _cancel(page: admin.ModelAdmin, request: HttpRequest, order: Order) -> None:
    order_actions.cancel(page, request, page.get_queryset(request).filter(pk=order.pk))


# The buttons on an order's page, each with the permission that it needs.
STEPS: dict[str, tuple[str, Callable[..., HttpResponse | None]]] = {
    "fulfil": ("fulfil", order_steps.ship),
    "hand_over": ("fulfil", order_steps.hand_over),
    "take_back": ("fulfil", order_steps.take_back),
    "refund": ("refund", _refund),
    "cancel": ("cancel", _cancel),
}


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin):
    change_form_template, change_list_template = "dashboard/order.html", "dashboard/orders.html"
    list_display = ["order", "placed", "buyer", "sale", "state", "payment", "amount"]
    list_filter = [StatusFilter, ShippingFilter, BatchFilter, "payment_status", "sale", "created_at"]
    list_per_page = 50
    search_fields = ["customer__email"]  # This only shows the box: see `get_search_results`.
    search_help_text = (
        "The start of an order's number, of the buyer's email, or of a name on the parcel; or a tracking number."
    )
    ordering = ["-created_at"]
    sortable_by = ["placed", "amount"]
    show_full_result_count, show_facets = False, admin.ShowFacets.NEVER
    view_on_site = False  # Only its buyer can open an order there.
    fields = ["id"]
    actions = [order_actions.send, order_actions.fulfil, order_actions.refund, order_actions.cancel]
    actions += map(order_actions.exporting, FORMS)

    def get_urls(self) -> list[URLPattern]:
        pages: list[tuple[str, str, str, Callable[..., Any]]] = [
            ("export/", "export_orders", "view", OrderAdmin.export),
            ("shared-addresses/<int:sale_id>/", "shared_addresses", "view", order_households.households),
            ("warehouse/", "warehouse", "fulfil", order_warehouse.warehouse),
            ("warehouse/batches/<int:batch_id>/", "batch_file", "fulfil", order_warehouse.batch_file),
            ("warehouse/files/<uuid:file_id>/", "tracking_file", "fulfil", order_warehouse.tracking_file),
            ("<uuid:order_id>/address/", "order_address", "fulfil", order_steps.address),
            ("<uuid:order_id>/refund/", "order_refund", "refund", order_refunds.refund_a_part),
        ]
        own = [path(route, self.guarded(may, view), name=name) for route, name, may, view in pages]
        return [*own, *super().get_urls()]

    def guarded(self, may: str, view: Callable[..., Any]) -> Any:
        def checked(request: HttpRequest, order_id: UUID | None = None, **others: Any) -> Any:
            self.require(request, may)
            if order_id:
                others["order"] = get_object_or_404(self.get_queryset(request), id=order_id)
            return view(self, request, **others)

        return self.admin_site.admin_view(checked)

    def require(self, request: HttpRequest, may: str) -> None:
        if not request.user.has_perms(["orders.view_order", f"orders.{may}_order"]):
            raise PermissionDenied

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return RememberingList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        failed = Delivery.objects.filter(state=Delivery.State.FAILED).count
        return super().changelist_view(request, {"export_forms": FORMS, "failed_deliveries": failed})

    def response_action(self, request: HttpRequest, queryset: QuerySet[Order], *args: Any, **options: Any) -> Any:
        if request.POST.get("select_across", "0") != "0":
            queryset = all_that_was_listed(request, queryset)
        return super().response_action(request, queryset, *args, **options)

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
        return format_html(
            "{} {}",
            order_badges(order),
            badge("disputed") if order.dispute in CONTESTED else badge("test") if order.is_test else "",
        )

    @admin.display(description="total", ordering="total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.fulfil_order")

    def has_cancel_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.cancel_order")

    def has_refund_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.refund_order")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if request.method == "POST":
            return self.run_action(request, object_id)
        return super().change_view(request, object_id, form_url)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        order = context["original"]
        left = units_left(order)
        by_staff = LogEntry.objects.filter(content_type=get_content_type_for_model(Order), object_id=order.pk)
        log = [
            *((each.action_time, each.get_change_message(), each.user) for each in by_staff.select_related("user")),
            *((each.made_at, each.text, f"API key {each.key}") for each in order.api_actions.select_related("key")),
        ]
        context |= {
            "log": sorted(log, key=lambda entry: entry[0], reverse=True),
            "lines": [(line, line.quantity - left[line.id]) for line in order.lines.all()],
            "is_contested": order.dispute in CONTESTED,
            "can_refund": self.has_refund_permission(request) and can_be_refunded(order),
            "deliveries": order.deliveries.select_related("webhook").order_by("-happened_at"),
            **order_steps.shipping_context(order),
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def run_action(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """Django would run it in a transaction, but each step must commit by itself."""
        if not (chosen := STEPS.get(request.POST.get("CHANGE_FORM-action", ""))):
            raise PermissionDenied
        may, step = chosen
        self.require(request, may)
        if not (order := self.get_object(request, object_id)):
            raise Http404
        try:
            if response := step(self, request, order):
                return response
        except Refusal as refusal:
            messages.error(request, refusal.message)
        return HttpResponseRedirect(request.get_full_path())

    def export(self, request: HttpRequest) -> Any:
        """All that the list shows with the same search and filters."""
        request.GET = query = request.GET.copy()  # type: ignore[assignment]
        form = query.pop("as", ["orders.csv"])[-1]
        try:
            orders = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            return HttpResponseBadRequest("The order list has no such filter.")
        return download(request, orders, form, name=f"orders-{localdate()}")
