from django.contrib import admin
from django.http import HttpRequest

from shop.catalog.money import format_money
from shop.orders.models import Order, OrderLine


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


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["number", "created_at", "customer", "sale", "status", "payment_status", "amount"]
    list_filter = ["status", "payment_status", "sale"]
    list_select_related = ["customer", "sale"]
    search_fields = ["^id", "^customer__email"]
    ordering = ["-created_at"]
    fields = ["id", "customer", "sale", "status", "payment_status", "amount", "ship_to", "created_at", "expires_at"]
    inlines = [LineInline]

    @admin.display(description="Total", ordering="total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    def ship_to(self, order: Order) -> str:
        return str(getattr(order, "address", "Not given yet"))
