"""The variants on a product's form."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest

from shop.catalog.guards import lock_list_prices, refused_list_prices
from shop.catalog.importing.cells import folded
from shop.catalog.models import Product, ProductImage, Variant
from shop.catalog.money import format_money
from shop.infra.changes_only import ChangesOnlyForm
from shop.sales.models import Offer, Sale

from .rows import Rows, some_of


class VariantForm(ChangesOnlyForm):
    image: Any = forms.ModelChoiceField(
        ProductImage.objects.none(),
        label="Picture",
        required=False,
        help_text="One of the saved images below.",
        error_messages={"invalid_choice": "That image has just been deleted. Choose another."},
        widget=forms.Select({"data-picture": True}),
    )

    def __init__(self, *args: Any, images: QuerySet[ProductImage], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["image"]
        choices = {str(each.pk): f"{n}. {each.description or 'Image'}" for n, each in enumerate(images, 1)}
        field.queryset, field.choices = images, {"": "The product's first", **choices}  # Or each row would query.

        # An image that a colleague has deleted is a mistake only if this user chose it, and can choose another.
        data, now, before = self.data, self["image"].html_name, self["image"].html_initial_name
        if data.get(now) and data[now] not in choices and (data[now] == data.get(before) or not choices):
            data[now] = data[before] = ""  # type: ignore[index]

    def validate_unique(self) -> None:
        """`VariantRows` does, for all rows at once and in any letter case."""

    def sets(self, name: str) -> bool:
        """What 0.1.0 or a colleague stored is not judged again."""
        return name in self.cleaned_data and (not self.instance.pk or name in self.changed_data)


class VariantRows(Rows):
    search_fields = ["sku", "name"]

    @cached_property
    def images(self) -> QuerySet[ProductImage]:
        return self.instance.images.all() if self.instance.pk else ProductImage.objects.none()

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"images": self.images}

    def name_of_deleted(self, prefix: str) -> str:
        return f"The variant {self.data.get(f'initial-{prefix}-sku', '')}"

    def clean(self) -> None:
        deleted = {form.instance.pk for form in self.ticked_forms}
        staying = dict(
            Variant.objects.filter(product=self.instance.pk).exclude(pk__in=deleted - {None}).values_list("pk", "name")
        )
        changed = self.changed_forms
        self._check_skus([form for form in changed if form.sets("sku")])
        self._check_names([form for form in changed if form.sets("name")], staying)
        self._check_prices({form.instance.pk: form for form in changed if form.instance.pk and form.sets("list_price")})

        if offers := Offer.objects.filter(variant__in=deleted).values_list("variant__sku", "sale__name"):
            where = some_of([f"{sku} is in the sale “{sale}”" for sku, sale in offers])
            raise forms.ValidationError(f"{where}. A variant can be deleted only while no sale has it.")
        if not (staying or changed):
            raise forms.ValidationError("A product needs a variant, with its SKU and price.")

    def _check_skus(self, changed: list[Any]) -> None:
        if not changed:
            return
        wanted = {form: folded(form.cleaned_data["sku"]) for form in changed}
        # PostgreSQL's idea of letter case depends on its locale, so it settles only the plainest SKUs.
        alike = Variant.objects.alias(plain=Lower("sku")).filter(Q(plain__in=wanted.values()) | Q(sku__regex="[^!-~]"))
        owners: dict[str, dict[int | None, str]] = {sku: {} for sku in wanted.values()}
        for pk, sku, product in alike.values_list("pk", "sku", "product__name"):
            owners.get(folded(sku), {})[pk] = f"The SKU {sku} already exists, in “{product}”."
        for form, sku in wanted.items():
            if others := [text for pk, text in owners[sku].items() if pk is None or pk != form.instance.pk]:
                form.add_error("sku", f"{others[0]} Letter case makes no difference.")
            else:
                owners[sku][None] = f"The SKU {form.cleaned_data['sku']} is in another row."

    def _check_names(self, changed: list[Any], staying: dict[int, str]) -> None:
        renamed = {form.instance.pk for form in changed}
        taken = {folded(name): name for pk, name in staying.items() if pk not in renamed}
        for form in changed:
            name = form.cleaned_data["name"]
            if (other := taken.get(folded(name))) is None:
                taken[folded(name)] = name
            else:
                same = f"is named “{other}”" if other else "has no name"
                form.add_error("name", f"Another variant {same}, and shoppers could not tell the two apart.")

    def _check_prices(self, changed: dict[int, Any]) -> None:
        lock_list_prices(changed)
        prices = {pk: form.cleaned_data["list_price"] for pk, form in changed.items()}
        for pk, reason in refused_list_prices(prices).items():
            changed[pk].add_error("list_price", reason)

    def save_existing(self, form: Any, obj: Variant, commit: bool = True) -> Variant:
        obj.save(update_fields=set(form.changed_data) & set(form.stored_fields))  # An import may be writing the rest.
        if obj.sku != form.initial["sku"]:
            sales = Sale.objects.published().unfinished().filter(offers__in=obj.offers.on_sale())
            if names := [f"“{sale}”" for sale in sales]:
                self.warnings.append(
                    f"{form.initial['sku']} is now {obj.sku}. Buy links with the old SKU no longer work in "
                    f"{some_of(names)}, and shoppers who had chosen it must choose it again."
                )
        return obj


class VariantInline(admin.StackedInline):
    model = Variant
    form, formset = VariantForm, VariantRows
    template = "dashboard/rows/stacked.html"
    readonly_fields = ["price"]
    extra = 0
    max_num = VariantRows.per_page + 25  # On the page at once. With the images, that is under 1,000 fields.

    def get_min_num(self, request: HttpRequest, obj: Product | None = None, **kwargs: Any) -> int:
        return 0 if obj and obj.variants.exists() else 1

    def get_fields(self, request: HttpRequest, obj: Product | None = None) -> Any:
        if not (self.has_add_permission(request, obj) or self.has_change_permission(request, obj)):
            return [("sku", "name", "price")]
        return [("sku", "name", "list_price", *(["image"] if obj and obj.images.all() else []))]

    @admin.display(description="List price")
    def price(self, variant: Variant) -> str:
        """For those who only look. Django would show them the price in cents."""
        return format_money(variant.list_price) if variant.pk else ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("product", "image")
