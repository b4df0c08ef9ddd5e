from functools import partial
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from shop.accounts.models import User
from shop.catalog.money import format_money
from shop.dashboard.control import views
from shop.dashboard.control.steps import announce_change
from shop.dashboard.models import JournalEntry
from shop.dashboard.overview import with_units
from shop.dashboard.templatetags.merchant import badge
from shop.inventory.moving import adjust_stock
from shop.sales.models import Sale
from shop.snapshots import store

from .offers import NewOfferInline, OfferInline
from .sale_changes import describe_changes
from .sale_form import SaleForm

WAITING_ROOM = "For a crowd: shoppers queue, and are let in at a steady rate. Those who come early get random places."


@admin.register(Sale)
class SaleAdmin(admin.ModelAdmin):
    form = SaleForm
    change_form_template = "dashboard/sale_form.html"
    list_display = ["control_room", "status", "available", "held", "sold", "starts_at", "ends_at"]
    list_display_links = None
    ordering = ["-starts_at"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}
    readonly_fields = ["shipping"]
    actions = None

    def get_urls(self) -> list[URLPattern]:
        pages = {"control/": views.control_room, "control/live/": views.live, "control/journal/": views.journal}
        guard = self.admin_site.admin_view
        ours = [path(f"<int:sale_id>/{end}", guard(view), name=f"sale_{view.__name__}") for end, view in pages.items()]
        return [*ours, *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sale]:
        return with_units(super().get_queryset(request))

    @admin.display(description="sale", ordering="name")
    def control_room(self, sale: Sale) -> str:
        return format_html('<a href="{}"><b>{}</b></a>', reverse("admin:sale_control_room", args=[sale.pk]), sale)

    def status(self, sale: Sale) -> str:
        return badge(sale.state)

    def available(self, sale: Any) -> str:
        return f"{sale.available:,}"

    def held(self, sale: Any) -> str:
        return f"{sale.held:,}"

    def sold(self, sale: Any) -> str:
        return f"{sale.sold:,}"

    def shipping(self, sale: Sale) -> str:
        """For those who only look. Django would show them the fee in cents."""
        return format_money(sale.shipping_fee)

    def get_fieldsets(self, request: HttpRequest, obj: Sale | None = None) -> Any:
        """The template puts the offers after the first."""
        fee = "shipping" if obj and not self.has_change_permission(request, obj) else "shipping_fee"
        waiting_room = ["queue_rate", "turn_seconds", "asks_challenge"]
        return [
            (None, {"fields": ["name", "slug", "description", ("starts_at", "ends_at"), *(["paused"] if obj else [])]}),
            ("Limit and shipping", {"fields": ["limit", fee, "needs_phone"]}),
            ("Waiting room", {"fields": waiting_room, "description": WAITING_ROOM, "classes": ["collapse"]}),
            ("Unpaid orders", {"fields": ["hold_seconds", "lapse_limit"], "classes": ["collapse"]}),
            ("Countries", {"fields": ["ships_to"], "classes": ["collapse"]}),
        ]

    def get_inlines(self, request: HttpRequest, obj: Sale | None) -> list[Any]:
        return [OfferInline, NewOfferInline] if obj else [NewOfferInline]

    def has_delete_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        # Django would refuse too, but only after loading every order to list them.
        return super().has_delete_permission(request, obj) and not (obj and obj.orders.exists())

    def changeform_view(self, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(*args, **kwargs)
        except IntegrityError:  # The first of two clicks saved it after this one was checked. Now the form says so.
            return super().changeform_view(*args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Sale, form: forms.ModelForm, change: bool) -> None:
        obj.save(update_fields=form.changed_data if change else None)
        announce_change(obj.slug)
        if change and "slug" in form.changed_data:
            transaction.on_commit(partial(store.expire, form.initial["slug"]))

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = cast(User, request.user)
        for each in (each for formset in formsets for each in formset.extra_forms if each.instance.pk):
            adjust_stock(offer=each.instance, units=each.cleaned_data["units"], reason="Put up for sale", made_by=user)
        texts = describe_changes(form, formsets, is_new=not change)
        JournalEntry.objects.bulk_create(JournalEntry(sale=form.instance, text=text, made_by=user) for text in texts)

    def response_post_save_add(self, request: HttpRequest, obj: Sale) -> Any:
        if request.user.has_perm("sales.view_sale"):
            return redirect("admin:sale_control_room", obj.pk)
        return super().response_post_save_add(request, obj)

    response_post_save_change = response_post_save_add

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """The journal has all that Django's history has, and the control room's steps too."""
        return redirect("../control/journal/")
