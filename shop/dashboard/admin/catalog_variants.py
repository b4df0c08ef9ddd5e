"""The variants on a product's form."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.catalog.models import Product, Variant
from shop.catalog.money import format_money


class ChangesOnlyForm(forms.ModelForm):
    """A form that was opened before an import does not put the old values back."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = bool(self.instance.pk)

    def clean(self) -> None:
        super().clean()
        for name in self.cleaned_data.keys() & self.initial.keys() - set(self.changed_data):
            if self[name].html_initial_name in self.data:
                self.cleaned_data[name] = self.initial[name]


class VariantInline(admin.StackedInline):
    model = Variant
    form = ChangesOnlyForm
    fields = [("sku", "name", "list_price")]
    readonly_fields = ["price"]
    min_num = 1
    extra = 0

    def get_fields(self, request: HttpRequest, obj: Product | None = None) -> Any:
        may_edit = self.has_add_permission(request, obj) or self.has_change_permission(request, obj)
        return self.fields if may_edit else [("sku", "name", "price")]

    @admin.display(description="List price")
    def price(self, variant: Variant) -> str:
        """For those who only look. Django would show them the price in cents."""
        return format_money(variant.list_price) if variant.pk else ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("product")

    def get_formset(self, request: HttpRequest, obj: Product | None = None, **kwargs: Any) -> Any:
        formset = super().get_formset(request, obj, validate_min=True, **kwargs)
        formset.default_error_messages = {"too_few_forms": "A product needs a variant, with its SKU and price."}
        return formset
