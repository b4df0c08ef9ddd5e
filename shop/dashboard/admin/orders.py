from collections.abc import Callable
from functools import partial

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from shop.catalog.money import format_money
from shop.orders.fulfilling import fulfil_order
from shop.orders.models import Order, OrderLine
from shop.orders.refusals import WrongState
from shop.payments.models import Payment
from shop.payments.refunding import refund_order

MOST_AT_ONCE = 200  # Each order is a transaction of its own, and all must fit in one request.


class ReadOnly:
    """Orders change through their own steps, which keep stock and money in line, and never through a form."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class LineInline(ReadOnly, admin.TabularInline):
    model = OrderLine
    fields = ["sku", "name", "quantity", "each"]
    readonly_fields = ["each"]

    def each(self, line: OrderLine) -> str:
        return format_money(line.price, line.order.currency)


class PaymentInline(ReadOnly, admin.TabularInline):
    model = Payment
    fields = ["gateway", "reference", "state", "refund_reason", "changed_at"]


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["number", "created_at", "customer", "sale", "status", "payment_status", "amount"]
    list_filter = ["status", "payment_status", "sale"]
    list_select_related = ["customer", "sale"]
    search_fields = ["^id", "^customer__email"]
    ordering = ["-created_at"]
    fields = ["id", "customer", "sale", "status", "payment_status", "amount", "ship_to", "created_at", "expires_at"]
    inlines = [LineInline, PaymentInline]
    actions = ["fulfil", "refund"]

    @admin.display(description="Total", ordering="total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    def ship_to(self, order: Order) -> str:
        return str(getattr(order, "address", "Not given yet"))

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.fulfil_order")

    def has_refund_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.refund_order")

    @admin.action(description="Mark as fulfilled", permissions=["fulfil"])
    def fulfil(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        if self._few_enough(request, orders):
            self._do_each(request, orders, fulfil_order, "Fulfilled")

    @admin.action(description="Refund", permissions=["refund"])
    def refund(self, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse | None:
        if not self._few_enough(request, orders):
            return None
        if "confirmed" not in request.POST:
            listed = [(order, self.amount(order)) for order in orders]
            context = {**self.admin_site.each_context(request), "title": "Refund", "orders": listed}
            return render(request, "dashboard/confirm_refund.html", context)
        restock = "restock" in request.POST
        done = "Refunded and restocked" if restock else "Refunded"
        self._do_each(request, orders, partial(refund_order, restock=restock), done)
        return None

    def _few_enough(self, request: HttpRequest, orders: QuerySet[Order]) -> bool:
        if too_many := orders.count() > MOST_AT_ONCE:
            messages.error(request, f"Choose at most {MOST_AT_ONCE} orders at a time.")
        return not too_many

    def _do_each(self, request: HttpRequest, orders: QuerySet[Order], step: Callable[..., None], done: str) -> None:
        count = 0
        for order in orders:
            try:
                step(order_id=order.id)
            except WrongState as refusal:
                messages.warning(request, f"{order}: {refusal.message}")
            else:
                self.log_change(request, order, done)
                count += 1
        if count:
            messages.success(request, f"{done}: {count} of {len(orders)}.")
