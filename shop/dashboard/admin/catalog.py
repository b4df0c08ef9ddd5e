from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html

from shop.catalog.guards import lock_skus
from shop.catalog.models import Product, Variant
from shop.catalog.money import format_money
from shop.infra.changes_only import ChangesOnlyForm
from shop.sales.models import Sale

from . import catalog_files
from .catalog_images import ImageInline, store_uploads, thumbnail
from .catalog_variants import VariantInline
from .shared_editing import SharedEditing

SKUS_SHOWN = 3


@admin.register(Product)
class ProductAdmin(SharedEditing):
    form = ChangesOnlyForm
    list_display = ["product", "skus", "list_price"]
    search_fields = ["name", "variants__sku"]
    search_help_text = "By name or SKU."
    ordering = ["name", "id"]
    inlines = [VariantInline, ImageInline]
    actions = ["export"]
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 4, "class": "vLargeTextField"})}}

    class Media:
        css = {"all": ["dashboard/catalog.css"]}
        js = ["dashboard/catalog.js"]

    def get_urls(self) -> list[URLPattern]:
        pages = {
            "import": ("import/", catalog_files.upload),
            "preview": ("import/<uuid:import_id>/", catalog_files.preview),
            "export": ("export/", catalog_files.export),
            "too_large": ("too-large/", catalog_files.too_large),
        }
        guarded: Any = self.admin_site.admin_view
        ours = [path(route, guarded(view), name=f"catalog_product_{name}") for name, (route, view) in pages.items()]
        return ours + super().get_urls()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).prefetch_related("variants", "images")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Products", "may_import": catalog_files.may_import(request)})

    @admin.display(ordering="name")
    def product(self, product: Product) -> str:
        image = next(iter(product.images.all()), None)
        picture = thumbnail(image, alt="") if image else format_html('<span class="{}"></span>', "thumbnail")
        return format_html('<span class="pictured">{} {}</span>', picture, product.name)

    @admin.display(description="SKUs")
    def skus(self, product: Product) -> str:
        skus = [variant.sku for variant in product.variants.all()]
        return ", ".join(skus[:SKUS_SHOWN]) + (f" and {len(skus) - SKUS_SHOWN} more" if skus[SKUS_SHOWN:] else "")

    def list_price(self, product: Product) -> str:
        prices = sorted({variant.list_price for variant in product.variants.all()})
        return " to ".join(map(format_money, prices[:1] + prices[1:][-1:]))

    @admin.action(description="Export selected products as CSV", permissions=["view"])
    def export(self, request: HttpRequest, products: QuerySet[Product]) -> StreamingHttpResponse:
        return catalog_files.export(request, products.prefetch_related(None))

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        view = partial(super().add_view, request, *args, **kwargs)
        return self.with_uploads(request, view, may_save=self.has_add_permission(request))

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        view = partial(super().change_view, request, *args, **kwargs)
        return self.with_uploads(request, view, may_save=self.has_change_permission(request))

    def with_uploads(self, request: Any, view: Callable[[], HttpResponse], *, may_save: bool) -> HttpResponse:
        # First, because Django's view is one transaction, which must not wait for S3.
        request.uploads = store_uploads(request) if may_save else {}
        return view()

    def lock_for_saving(self, obj: Product | None) -> bool:
        lock_skus()
        return super().lock_for_saving(obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list the offers that keep a product, and not say which sale has them."""
        if sales := Sale.objects.filter(offers__variant__product__in=objs).distinct():
            return [], {}, set(), [f"Its offers in the sale “{sale}”" for sale in sales]
        return super().get_deleted_objects(objs, request)

    def get_formset_kwargs(self, request: Any, obj: Product, inline: Any, prefix: str) -> dict[str, Any]:
        ours = {"form_kwargs": {"uploads": request.uploads}} if isinstance(inline, ImageInline) else {}
        return super().get_formset_kwargs(request, obj, inline, prefix) | ours


@admin.register(Variant)
class VariantAdmin(admin.ModelAdmin):
    """Lets a sale's form search for a variant. They are edited on their product."""

    search_fields = ["sku", "product__name", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("product")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (self.has_view_permission(request) and (variant := self.get_object(request, object_id))):
            raise Http404
        return redirect("admin:catalog_product_change", variant.product_id)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Variant | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Variant | None = None) -> bool:
        # Only together with their product. Its form removes single ones, and keeps the last.
        match = request.resolver_match
        with_product = match is not None and str(match.url_name).startswith("catalog_product_")
        return with_product and super().has_delete_permission(request, obj)
