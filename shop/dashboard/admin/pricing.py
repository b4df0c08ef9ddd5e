"""Shipping rates, tax rates and discount codes."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.db import models, transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import Truncator

from shop.catalog.money import DecimalInput, format_money
from shop.infra.changes_only import ChangesOnlyForm
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate, hold_has_ended, percent_text, plain_code
from shop.pricing.notices import read_rates
from shop.sales.countries import countries

from .autocomplete import Autocomplete
from .sale_form import MomentInput
from .shared_editing import SharedEditing


class PricingAdmin(SharedEditing):
    actions = None
    list_select_related = ["sale"]
    autocomplete_fields = ["sale"]
    formfield_overrides = {models.DecimalField: {"form_class": DecimalInput}}

    @admin.display(description="sale", ordering="sale__name")
    def sales(self, row: Any) -> str:
        return str(row.sale or "Every sale")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Those who only look get the list's columns. Django would show them amounts in cents."""
        return self.list_display if obj and not self.has_change_permission(request, obj) else self.fields

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        gone = "That sale has just been deleted. Choose another: with none, this applies to every sale."
        kwargs["widget"] = Autocomplete(db_field, self.admin_site)
        return super().formfield_for_foreignkey(db_field, request, error_messages={"invalid_choice": gone}, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(read_rates)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        transaction.on_commit(read_rates)


class ShippingRateForm(ChangesOnlyForm):
    countries = forms.MultipleChoiceField(
        choices=lambda: countries().items(),
        required=False,
        help_text="Choose none for every country that has no other rate.",
        widget=FilteredSelectMultiple("countries", is_stacked=False),
    )

    class Meta:
        labels = {"fee": f"Fee ({settings.CURRENCY})", "free_from": f"Free from ({settings.CURRENCY})"}


@admin.register(ShippingRate)
class ShippingRateAdmin(PricingAdmin):
    form = ShippingRateForm
    fields = ["name", "countries", "fee", "free_from", "sale"]
    list_display = ["name", "ships_to", "costs", "sales"]

    def ships_to(self, rate: ShippingRate) -> str:
        names = ", ".join(name for code, name in countries().items() if code in rate.countries)
        return Truncator(names).chars(200) or "All other countries"

    def costs(self, rate: ShippingRate) -> str:
        free = "" if rate.free_from is None else f", and free from {format_money(rate.free_from)}"
        return format_money(rate.fee) + free


class TaxRateForm(ChangesOnlyForm):
    country = forms.ChoiceField(choices=lambda: [("", "Choose"), *countries().items()])


@admin.register(TaxRate)
class TaxRateAdmin(PricingAdmin):
    form = TaxRateForm
    fields = ["name", "country", "region", "percent", "included", "on_shipping", "sale"]
    list_display = ["name", "place", "rate", "included", "on_shipping", "sales"]
    ordering = ["country", "region", "id"]

    @admin.display(ordering="country")
    def place(self, rate: TaxRate) -> str:
        return ", ".join(filter(None, [rate.region, countries().get(rate.country, rate.country)]))

    @admin.display(ordering="percent")
    def rate(self, rate: TaxRate) -> str:
        return percent_text(rate.percent)


class DiscountCodeForm(ChangesOnlyForm):
    starts_at = forms.DateTimeField(widget=MomentInput, required=False, help_text="Leave it empty to start now.")
    ends_at = forms.DateTimeField(widget=MomentInput, required=False, help_text="Leave it empty for no end.")

    class Meta:
        labels = {"amount": f"Amount off ({settings.CURRENCY})"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        zone = timezone.get_current_timezone_name()
        self.fields["starts_at"].label, self.fields["ends_at"].label = f"Starts ({zone} time)", f"Ends ({zone} time)"


@admin.register(DiscountCode)
class DiscountCodeAdmin(PricingAdmin):
    form = DiscountCodeForm
    fields = [
        "code",
        ("percent", "amount"),
        "free_shipping",
        ("starts_at", "ends_at"),
        "max_uses",
        "uses_per_customer",
        "sale",
    ]
    list_display = ["code", "gives", "used", "starts_at", "ends_at", "sales"]
    search_fields = ["code"]
    why_kept = "This code has just been used, so it cannot be deleted. Give it an end instead."
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[DiscountCode]:
        counted = Q(uses__released=False)
        in_use = Count("uses", filter=counted) - Count("uses", filter=counted & hold_has_ended("uses__order"))
        codes: QuerySet[DiscountCode] = super().get_queryset(request).annotate(in_use=in_use)
        return codes

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return queryset.filter(code__contains=plain_code(search_term)), False

    def has_delete_permission(self, request: HttpRequest, obj: DiscountCode | None = None) -> bool:
        # Orders refer to it. Give it an end instead.
        return super().has_delete_permission(request, obj) and not (obj and obj.uses.exists())

    def gives(self, code: DiscountCode) -> str:
        off = percent_text(code.percent) if code.percent else format_money(code.amount) if code.amount else ""
        return " and ".join(filter(None, [off and f"{off} off", "free shipping" if code.free_shipping else ""]))

    @admin.display(ordering="in_use")
    def used(self, code: Any) -> str:
        return f"{code.in_use:,}" + ("" if code.max_uses is None else f" of {code.max_uses:,}")
