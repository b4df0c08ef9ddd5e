from functools import partial
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from shop.accounts.models import User
from shop.inventory import snapshots
from shop.inventory.models import MOST_UNITS
from shop.inventory.moving import adjust_stock
from shop.sales.countries import countries
from shop.sales.models import Offer, Sale
from shop.waiting.room import tell_the_door


class NewOfferForm(forms.ModelForm):
    units = forms.IntegerField(min_value=0, max_value=MOST_UNITS)


class NewOfferInline(admin.TabularInline):
    model = Offer
    form = NewOfferForm
    verbose_name = "offer"
    verbose_name_plural = "new offers"
    autocomplete_fields = ["variant"]
    can_delete = False
    extra = 1

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        return Offer.objects.none()


class RemembersWhatItShowed(forms.ModelForm):
    """A field counts as changed only if the user changed it, and not if a colleague did while the form was open."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True


class OfferInline(admin.TabularInline):
    """Stock is shown and never edited here: saving the form would write back a count that is already old."""

    model = Offer
    form = RemembersWhatItShowed
    fields = ["variant", "price", "stock_now"]
    readonly_fields = ["variant", "stock_now"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Offer]:
        return super().get_queryset(request).select_related("stock", "variant__product")

    def has_add_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        return False

    @admin.display(description="Stock")
    def stock_now(self, offer: Offer) -> str:
        link = f"{reverse('admin:inventory_stockadjustment_add')}?offer={offer.pk}"
        return format_html('{}. <a href="{}">Add or remove units</a>', getattr(offer, "stock", "None"), link)


class SaleForm(RemembersWhatItShowed):
    ships_to = forms.MultipleChoiceField(
        choices=lambda: countries().items(), required=False, help_text="Choose none to ship everywhere."
    )


@admin.register(Sale)
class SaleAdmin(admin.ModelAdmin):
    form = SaleForm
    list_display = ["name", "state", "starts_at", "ends_at", "queue_rate"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}

    def get_inlines(self, request: HttpRequest, obj: Sale | None) -> list[Any]:
        return [OfferInline, NewOfferInline] if obj else [NewOfferInline]

    def save_model(self, request: HttpRequest, obj: Sale, form: forms.ModelForm, change: bool) -> None:
        obj.save(update_fields=form.changed_data if change else None)
        for slug in {obj.slug, form.initial.get("slug", obj.slug)}:
            transaction.on_commit(partial(snapshots.expire, slug))
        if change and obj.queue_rate:
            transaction.on_commit(partial(tell_the_door, obj.slug))

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        super().save_formset(request, form, formset, change)
        for each in formset.extra_forms:
            if each.instance.pk:
                units, user = each.cleaned_data["units"], cast(User, request.user)
                adjust_stock(offer=each.instance, units=units, reason="Put up for sale", made_by=user)
