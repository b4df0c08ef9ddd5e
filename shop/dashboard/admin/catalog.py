from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from shop.catalog.models import Product, Variant

from .catalog_images import ImageInline


class VariantInline(admin.TabularInline):
    model = Variant
    min_num = 1
    extra = 0


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    search_fields = ["name", "variants__sku"]
    ordering = ["name"]
    inlines = [VariantInline, ImageInline]

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        # Django would hold a transaction open around the whole request, uploads included.
        return self._changeform_view(request, object_id, form_url, extra_context)  # type: ignore[attr-defined, no-any-return]

    @transaction.atomic
    def save_related(self, *args: Any, **kwargs: Any) -> None:
        super().save_related(*args, **kwargs)


@admin.register(Variant)
class VariantAdmin(admin.ModelAdmin):
    """Lets a sale's form search for a variant. They are edited on their product."""

    search_fields = ["sku", "product__name", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("product")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Variant | None = None) -> bool:
        return False
