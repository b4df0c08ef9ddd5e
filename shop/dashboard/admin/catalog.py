from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.catalog.models import Product, ProductImage, Variant


class VariantInline(admin.TabularInline):
    model = Variant
    min_num = 1
    extra = 0


class ImageInline(admin.TabularInline):
    model = ProductImage
    extra = 1


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    search_fields = ["name", "variants__sku"]
    ordering = ["name"]
    inlines = [VariantInline, ImageInline]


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
