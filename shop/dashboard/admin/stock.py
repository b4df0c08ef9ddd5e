from typing import Any, cast

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from shop.accounts.models import User
from shop.infra.refusals import Invalid
from shop.inventory.models import StockAdjustment
from shop.inventory.moving import adjust_stock


@admin.register(StockAdjustment)
class StockAdjustmentAdmin(admin.ModelAdmin):
    """A ledger: entries are added, and never changed."""

    fields = ["offer", "units", "reason"]
    raw_id_fields = ["offer"]
    list_display = ["made_at", "offer__sale", "offer", "units", "reason", "made_by"]
    list_select_related = ["offer__sale", "offer__variant__product", "made_by"]

    def has_change_permission(self, request: HttpRequest, obj: StockAdjustment | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: StockAdjustment | None = None) -> bool:
        # They may go together with a sale that has no orders, but never by themselves.
        match = request.resolver_match
        return match is not None and str(match.url_name).startswith("sales_")

    def save_model(self, request: HttpRequest, obj: StockAdjustment, form: Any, change: bool) -> None:
        obj.pk = adjust_stock(offer=obj.offer, units=obj.units, reason=obj.reason, made_by=cast(User, request.user)).pk

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().add_view(request, *args, **kwargs)
        except Invalid as refusal:  # Buyers took the units between the form's check and the write.
            messages.error(request, refusal.message)
            return redirect(request.get_full_path())
