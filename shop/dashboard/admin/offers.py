"""A sale's offers, on its form."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from shop.catalog.money import format_money
from shop.inventory.models import MOST_UNITS
from shop.orders.models import OrderLine
from shop.payments.gateways import get_gateway
from shop.pricing.notices import read_rates
from shop.sales.models import Offer, Sale

from .sale_form import RemembersWhatItShowed


class OfferForm(RemembersWhatItShowed):
    def clean_price(self) -> Any:
        variant = self.instance.variant if self.instance.pk else self.cleaned_data.get("variant")
        if variant and (self.entered("price") or 0) > variant.list_price:
            usual = format_money(variant.list_price)
            raise forms.ValidationError(f"This is above the list price, {usual}. Lower it, or raise the product's.")
        return self.cleaned_data["price"]


class NewOfferForm(OfferForm):
    units = forms.IntegerField(min_value=0, max_value=MOST_UNITS)

    class Meta:
        labels = {"variant": "Product", "price": f"Sale price ({settings.CURRENCY})"}

    def clean_variant(self) -> Any:
        variant = self.cleaned_data["variant"]
        if self.instance.sale_id and Offer.objects.filter(sale=self.instance.sale_id, variant=variant).exists():
            raise forms.ValidationError("This is in the sale already.")
        return variant


def refuse_what_cannot_be_paid(formset: Any) -> None:
    """One unit with the cheapest shipping must reach the gateway's minimum, unless it is free."""
    sale, least = formset.instance, get_gateway().minimum(settings.CURRENCY)
    prices = {form: form.entered("price") for form in formset.forms if "price" in form.cleaned_data}
    for form, price in prices.items():
        if price is not None and price < least:
            fee = read_rates().for_sale(sale.pk, sale.shipping_fee or 0, sale.ships_to).lowest_fee
            if 0 < price + fee < least:
                form.add_error("price", f"With shipping, the gateway takes nothing under {format_money(least)}.")


class NewOfferFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        refuse_what_cannot_be_paid(self)
        chosen = set()
        for form in self.forms:
            if (variant := form.cleaned_data.get("variant")) in chosen:
                form.add_error("variant", "This is in the sale already.")
            elif variant:
                chosen.add(variant)
        if not (self.instance.pk or chosen or any(self.errors)):
            raise forms.ValidationError("A sale needs something to sell. Choose a product, its price and its units.")


class NewOfferInline(admin.StackedInline):
    model = Offer
    form, formset = NewOfferForm, NewOfferFormSet
    fields = [("variant", "price", "units")]
    verbose_name, verbose_name_plural = "offer", "put up for sale"
    autocomplete_fields = ["variant"]
    can_delete = False
    extra = 1

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        return Offer.objects.none()

    def has_view_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        return self.has_add_permission(request, obj)


class OfferFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        super().clean()
        refuse_what_cannot_be_paid(self)

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        if "DELETE" in form.fields:
            form.fields["DELETE"].disabled = getattr(form.instance, "was_ordered", False)


class OfferInline(admin.TabularInline):
    """Stock is shown and never edited here: saving the form would write back a count that is already old."""

    model = Offer
    form, formset = OfferForm, OfferFormSet
    readonly_fields = ["sale_price", "stock_now"]

    def get_fields(self, request: HttpRequest, obj: Sale | None = None) -> Any:
        return ["price" if self.has_change_permission(request, obj) else "sale_price", "stock_now"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        offers = super().get_queryset(request).select_related("stock", "variant__product")
        return offers.annotate(was_ordered=Exists(OrderLine.objects.filter(offer=OuterRef("pk"))))  # type: ignore[no-any-return]

    def has_add_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        return False

    def sale_price(self, offer: Offer) -> str:
        return format_money(offer.price)

    @admin.display(description="Units (change them in the control room)")
    def stock_now(self, offer: Offer) -> str:
        return str(getattr(offer, "stock", "None"))
