from collections.abc import Callable
from typing import Any, cast

from django.contrib import admin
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
from shop.sales.models import Sale

from . import sale_access, sale_publishing
from .sale_changes import describe_changes
from .sale_form import SaleForm
from .sale_offers import OffersOnForm

KIND = ["kind", "queue_rate", "turn_seconds", "asks_challenge", "draws_at"]
EXTRAS = [
    "has_waitlist",
    "needs_code",
    "shared_code",
    "public_at",
    "refuses_throwaway_mail",
    "unlisted",
    "hides_counts",
]
NOT_FOR_LOOKERS = {"kind", "narrow_anyway", "shared_code"}


@admin.register(Sale)
class SaleAdmin(OffersOnForm):
    form = SaleForm
    change_form_template = "dashboard/sale_form.html"
    list_display = ["control_room", "status", "available", "held", "sold", "starts_at", "ends_at"]
    list_display_links = None
    ordering = ["-starts_at"]
    search_fields = ["name", "slug"]
    readonly_fields = ["shipping"]
    actions = None

    def get_urls(self) -> list[URLPattern]:
        pages: dict[str, Callable[..., Any]] = {
            "control/": views.control_room,
            "control/live/": views.live,
            "control/journal/": views.journal,
            "control/entrants/": views.entrants,
            "publishing/": sale_publishing.publishing,
            "access/": sale_access.access,
        }
        guard = self.admin_site.admin_view
        ours = [path(f"<int:sale_id>/{end}", guard(view), name=f"sale_{view.__name__}") for end, view in pages.items()]
        return [*ours, *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sale]:
        return with_units(super().get_queryset(request))

    @admin.display(description="sale", ordering="name")
    def control_room(self, sale: Sale) -> str:
        return format_html('<a href="{}"><b>{}</b></a>', reverse("admin:sale_control_room", args=[sale.pk]), sale)

    def status(self, sale: Sale) -> str:
        return badge(sale.state_for_staff)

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
        only_looks = obj and not self.has_change_permission(request, obj)
        first = ["name", "slug", "description", ("starts_at", "ends_at"), *(["paused"] if obj else []), *KIND]
        has_extras = obj and any(getattr(obj, name) for name in EXTRAS)
        sections: list[tuple[str | None, list[Any], bool]] = [
            (None, first, False),
            ("Limit and shipping", ["limit", "shipping" if only_looks else "shipping_fee"], False),
            ("Waiting list, access codes and privacy", EXTRAS, not has_extras),
            ("Unpaid orders", ["hold_seconds", "offer_seconds", "lapse_limit"], True),
            ("Countries and phone", ["ships_to", "narrow_anyway", "needs_phone"], True),
        ]
        left_out = NOT_FOR_LOOKERS if only_looks else set()
        return [
            (title, {"fields": [name for name in names if name not in left_out], "classes": ["collapse"] * is_folded})
            for title, names, is_folded in sections
        ]

    def has_delete_permission(self, request: HttpRequest, obj: Sale | None = None) -> bool:
        # Django would refuse too, but only after loading every order to list them.
        return super().has_delete_permission(request, obj) and not (
            obj and (obj.orders.exists() or obj.entries.exists())
        )

    def save_model(self, request: HttpRequest, obj: Sale, form: Any, change: bool) -> None:
        if not change:
            obj.published_at = None  # Its control room publishes it.
        obj.save(update_fields=form.changed_columns if change else None)
        for slug in {obj.slug, form.initial.get("slug") or obj.slug}:
            announce_change(slug)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = cast(User, request.user)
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
