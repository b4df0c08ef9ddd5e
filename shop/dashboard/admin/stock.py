from django.contrib import admin
from django.http import HttpRequest

from shop.inventory.models import StockAdjustment

from .read_only import ReadOnly


@admin.register(StockAdjustment)
class StockAdjustmentAdmin(ReadOnly, admin.ModelAdmin):
    """A ledger. Entries are made in a sale's control room, and never changed."""

    list_display = ["offer", "units", "reason", "made_by", "made_at", "offer__sale"]
    list_display_links = None
    list_filter = ["offer__sale"]
    list_select_related = ["offer__sale", "offer__variant__product", "made_by"]

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        # They may go together with a sale that has no orders, but never by themselves.
        match = request.resolver_match
        return match is not None and str(match.url_name).startswith("sales_")
