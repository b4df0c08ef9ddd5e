"""A sale's offers, on its form."""

from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.admin.utils import NestedObjects
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.accounts.models import User
from shop.catalog.guards import lock_list_prices
from shop.catalog.models import Variant
from shop.catalog.money import PriceInput, format_money
from shop.dashboard.offering import IS_WANTED, put_up, take_out
from shop.infra.changes_only import ChangesOnlyForm
from shop.inventory.models import MOST_UNITS
from shop.payments.gateways import get_gateway
from shop.pricing.notices import read_rates
from shop.sales.models import Offer, Sale, SaleState

from .autocomplete import Autocomplete
from .rows import Rows, some_of
from .shared_editing import SharedEditing


class PricedRows(Rows):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.user = cast(User, self.request.user)
        self.journal: list[str] = []  # What saving did.

    def check_prices(self, form: Any, prices: dict[int, int], list_prices: dict[int, int]) -> None:
        """Both are by variant id. One unit with the cheapest shipping must be free or reach the gateway's minimum."""
        if too_dear := [variant for variant, price in prices.items() if price > list_prices[variant]]:
            lowest = min(too_dear, key=list_prices.__getitem__)
            whose = f" of {Variant.objects.get(pk=lowest).sku}" if len(prices) > 1 else ""
            usual = format_money(list_prices[lowest])
            form.add_error("price", f"This is above the list price{whose}, {usual}. Lower it, or raise the product's.")
        elif min(prices.values()) < (least := get_gateway().minimum(settings.CURRENCY)):
            sale = self.instance
            fee = read_rates().for_sale(sale.pk, sale.shipping_fee or 0, sale.ships_to).lowest_fee
            if any(0 < price + fee < least for price in prices.values()):
                form.add_error("price", f"With shipping, the gateway takes nothing under {format_money(least)}.")


class NewOfferForm(forms.ModelForm):
    all_variants = forms.BooleanField(label="All its variants", required=False)
    price = PriceInput(label=f"Sale price ({settings.CURRENCY})", required=False)
    percent_off = forms.IntegerField(label="Or % off", min_value=0, max_value=100, required=False)
    units = forms.IntegerField(label="Units of each", min_value=0, max_value=MOST_UNITS)

    class Meta:
        labels = {"variant": "Product"}
        error_messages = {"variant": {"invalid_choice": "That product has just been deleted. Choose another."}}

    def clean(self) -> None:
        if [self.cleaned_data.get(name, "") for name in ("price", "percent_off")] == [None, None]:
            self.add_error("price", "Give a price, or a percentage off the list price.")
        elif None not in (self.cleaned_data.get("price"), self.cleaned_data.get("percent_off")):
            self.add_error("percent_off", "Give a price or a percentage, not both.")

    def validate_constraints(self) -> None:
        """`NewOffers` knows which variants the row stands for."""

    def price_for(self, list_price: int) -> int:
        price, percent = self.cleaned_data["price"], self.cleaned_data["percent_off"]
        return int(list_price * (100 - percent) // 100 if price is None else price)


class NewOffers(PricedRows):
    def clean(self) -> None:
        chosen = self._choose_variants()
        list_prices = lock_list_prices(variant for variants in chosen.values() for variant in variants)
        self.prices: dict[Any, dict[int, int]] = {}
        for form, variants in chosen.items():
            if prices := {pk: form.price_for(list_prices[pk]) for pk in variants if pk in list_prices}:
                self.prices[form] = prices
                self.check_prices(form, prices, list_prices)
            else:
                form.add_error("variant", form.fields["variant"].error_messages["invalid_choice"])
        if not (self.instance.pk or chosen or any(self.errors)):
            raise forms.ValidationError("A sale needs something to sell. Choose a product, its price and its units.")

    def _choose_variants(self) -> dict[Any, list[int]]:
        """A variant that has a row of its own is left out of a row for all of its product's."""
        taken = dict(Offer.objects.filter(sale=self.instance.pk).values_list("variant", "withdrawn_at"))
        rows, chosen = [form for form in self.changed_forms if not form.errors], {}
        for form in sorted(rows, key=lambda form: form.cleaned_data["all_variants"]):
            variant, is_all = form.cleaned_data["variant"], form.cleaned_data["all_variants"]
            meant = variant.product.variants.values_list("pk", flat=True) if is_all else [variant.pk]
            if new := [pk for pk in meant if pk not in taken]:
                chosen[form] = new
                taken |= dict.fromkeys(new)
            elif is_all:
                form.add_error("variant", "All its variants are in the sale already.")
            elif taken[variant.pk]:
                form.add_error("variant", "This was withdrawn from the sale for good. Another sale can have it.")
            else:
                form.add_error("variant", "This is in the sale already.")
        return {form: chosen[form] for form in rows if form in chosen}

    def save_new(self, form: Any, commit: bool = True) -> Offer:
        prices, units = self.prices[form], form.cleaned_data["units"]
        first, *others = put_up(self.instance, prices, units=units, by=self.user)
        what = f"each of {len(prices):,} variants of {first.variant.product}" if others else first
        amounts = " to ".join(map(format_money, sorted({min(prices.values()), max(prices.values())})))
        self.journal.append(f"Put up {units:,} of {what} at {amounts}.")
        return first


class NewOfferInline(admin.StackedInline):
    model = Offer
    form, formset = NewOfferForm, NewOffers
    fields = [("variant", "all_variants"), ("price", "percent_off", "units")]
    verbose_name, verbose_name_plural = "offer", "put up for sale"
    autocomplete_fields = ["variant"]
    can_delete = False
    extra = 1

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in self.autocomplete_fields:
            kwargs["widget"] = Autocomplete(db_field, self.admin_site)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def get_max_num(self, request: HttpRequest, obj: Sale | None = None, **kwargs: Any) -> int:
        return 20 if obj else 50  # In one save. With a page of offers and every country, that is under 1,000 fields.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        return Offer.objects.none()

    def has_view_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        return self.has_add_permission(request, obj)


class OfferForm(ChangesOnlyForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["price"].disabled = bool(self.instance.withdrawn_at)
        if self.instance.pk:
            self.fields["price"].widget.attrs["aria-label"] = f"Price of {self.instance}"


class Offers(PricedRows):
    search_fields = ["variant__sku", "variant__name", "variant__product__name"]

    def name_of_deleted(self, prefix: str) -> str:
        return str(self.data.get(f"{prefix}-label", "One offer"))

    @property
    def deleted_forms(self) -> list[Any]:
        return self.ticked_forms

    def clean(self) -> None:
        # Not Django's `clean`, which would load a ticked offer's orders only to refuse.
        repriced = [form for form in self.changed_forms if "price" in form.changed_data and not form.errors]
        list_prices = lock_list_prices(form.instance.variant_id for form in repriced)
        for form in repriced:
            self.check_prices(form, {form.instance.variant_id: form.instance.price}, list_prices)
        late = [form for form in self.forms if form.instance.withdrawn_at and form["price"].data]
        if names := [str(form.instance) for form in late if form not in self.ticked_forms]:
            self.warnings.append(f"Withdrawn while this form was open, and not changed: {some_of(names)}.")
        if self.instance.state != SaleState.ENDED and not Sale.objects.unfinished().filter(pk=self.instance.pk):
            self._check_reopening(settled=[form.instance.pk for form in (*repriced, *self.ticked_forms)])

    def _check_reopening(self, *, settled: list[int]) -> None:
        """While the sale was over, list prices were free to fall."""
        offers = self.instance.offers.on_sale().exclude(pk__in=settled).select_related("variant")
        list_prices = lock_list_prices(offer.variant_id for offer in offers)
        if above := [offer.variant.sku for offer in offers if offer.price > list_prices[offer.variant_id]]:
            raise forms.ValidationError(
                f"The list price has fallen below this sale's for {some_of(above)}. "
                "Lower the price here, or withdraw the offer, before the sale opens again."
            )

    def save_existing(self, form: Any, obj: Offer, commit: bool = True) -> Offer:
        if obj.price != form.initial["price"]:
            obj.save(update_fields=["price"])
            old, new = format_money(form.initial["price"]), format_money(obj.price)
            self.journal.append(f"Changed the price of {obj} from {old} to {new}.")
        return obj

    def delete_existing(self, obj: Offer, commit: bool = True) -> None:
        if obj.withdrawn_at:  # By a colleague.
            return
        take_out(obj, by=self.user)
        if obj.withdrawn_at:
            self.journal.append(f"Withdrew {obj} from the sale.")
            self.warnings.append(f"{obj} is withdrawn for good. Its orders stand, and holds can still be paid.")
        else:
            self.journal.append(f"Took {obj} out of the sale.")


class OfferInline(admin.TabularInline):
    """Stock is shown and never edited here: saving the form would write back a count that is already old."""

    model = Offer
    form, formset = OfferForm, Offers
    template = "dashboard/rows/offers.html"
    fields = ["price"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        offers = super().get_queryset(request).select_related("stock", "variant__product")
        return offers.annotate(is_wanted=IS_WANTED)  # type: ignore[no-any-return]

    def has_add_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        return False


class OffersOnForm(SharedEditing):
    """For the sale's admin. Each formset has a `journal` once it is saved."""

    why_kept = "This sale has just had its first order or entry, so it cannot be deleted. End it in its control room."

    def get_inlines(self, request: HttpRequest, obj: Sale | None) -> list[Any]:
        return [OfferInline, NewOfferInline] if obj else [NewOfferInline]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts only. Django would name every offer, with two queries for each."""
        found: Any = NestedObjects(using=DEFAULT_DB_ALIAS)
        found.collect(objs)
        counts = {model._meta.verbose_name_plural: len(rows) for model, rows in found.model_objs.items()}
        site = self.admin_site
        pages = [site.get_model_admin(model) for model in found.model_objs if site.is_registered(model)]
        forbidden = {page.opts.verbose_name for page in pages if not page.has_delete_permission(request)}
        return [str(sale) for sale in objs], counts, forbidden, [str(row) for row in found.protected]
