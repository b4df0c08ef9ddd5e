"""Webhooks, their log, and the staff API's keys."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from shop.infra.changes_only import ChangesOnlyForm
from shop.infra.jobs.admin import to_the_second
from shop.orders.events import Kind
from shop.orders.models import Order
from shop.warehouse.keys import issue
from shop.warehouse.models import ApiKey, Delivery, Webhook, new_secret
from shop.warehouse.webhooks.destinations import BadDestination, check_url
from shop.warehouse.webhooks.sending import resend

from .order_list import search
from .read_only import ReadOnly
from .shared_editing import SharedEditing


class WebhookForm(ChangesOnlyForm):
    events = forms.MultipleChoiceField(
        choices=[(kind.value, f"order.{kind}") for kind in Kind],
        initial=[Kind.PAID],
        widget=forms.CheckboxSelectMultiple,
    )

    def clean_url(self) -> str:
        try:
            return check_url(self.cleaned_data["url"]).url
        except BadDestination as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.cleaned_data.get("is_warehouse") and Kind.PAID not in self.cleaned_data.get("events", [Kind.PAID]):
            self.add_error("events", "The warehouse needs order.paid.")
        return self.cleaned_data


@admin.register(Webhook)
class WebhookAdmin(SharedEditing):
    form = WebhookForm
    list_display = ["__str__", "is_active", "log"]
    actions = ["change_secret"]

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[Any]:
        return ["url", "events", "is_warehouse", "is_active", *self.get_readonly_fields(request, obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[Any]:
        return ["secret", "log"] if obj and self.has_change_permission(request) else []

    def get_queryset(self, request: HttpRequest) -> Any:
        failed = Delivery.objects.filter(webhook=OuterRef("pk"), state=Delivery.State.FAILED).values("webhook")
        return super().get_queryset(request).annotate(failed=Subquery(failed.annotate(n=Count("*")).values("n")))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list the whole log."""
        return [f"{each}, with its log" for each in objs], {"webhooks": len(objs)}, set(), []

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        obj.resting_until = None
        obj.save(update_fields=[*form.changed_data, "resting_until"] if change else None)

    def response_add(self, request: HttpRequest, obj: Webhook, post_url_continue: str | None = None) -> HttpResponse:
        """On to its page, which has the secret that the receiver needs."""
        self.message_user(request, "The webhook is added. Give the receiver its signing secret.")
        return redirect("admin:warehouse_webhook_change", obj.pk)

    def log(self, webhook: Any) -> str:
        link = f"{reverse('admin:warehouse_delivery_changelist')}?webhook__id__exact={webhook.pk}"
        return format_html(
            '<a href="{}">Deliveries{}</a>', link, f": {webhook.failed} failed" if webhook.failed else ""
        )

    @admin.action(description="Change the signing secret", permissions=["change"])
    def change_secret(self, request: HttpRequest, webhooks: QuerySet[Webhook]) -> None:
        for webhook in webhooks:
            Webhook.objects.filter(pk=webhook.pk).update(secret=new_secret())
            self.log_change(request, webhook, "Changed the signing secret")
        self.message_user(request, "The old secret is no longer used. Give the receiver the new one.")


@admin.register(Delivery)
class DeliveryAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["__str__", "webhook", "happened_at", "state", "last_answer"]
    list_filter, list_select_related = ["state", "webhook"], ["webhook"]
    search_fields, search_help_text = ["order"], "An order, as on the list of orders."
    ordering, show_full_result_count = ["-happened_at"], False
    fields = ["webhook", "order", "event", "happened_at", "state", "next_attempt_at", "history"]
    actions = ["send_again"]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Delivery], search_term: str) -> Any:
        if search_term.strip():
            queryset = queryset.filter(order__in=search(Order.objects.all(), search_term))
        return queryset, False

    def last_answer(self, delivery: Delivery) -> str:
        return delivery.answers[-1][1] if delivery.answers else "-"

    @admin.display(description="attempts")
    def history(self, delivery: Delivery) -> str:
        rows = ((to_the_second(datetime.fromisoformat(at)), answer) for at, answer in delivery.answers)
        return format_html_join("", "<div>{}: {}</div>", rows) or "-"

    @admin.action(description="Send again", permissions=["resend"])
    def send_again(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        self.message_user(request, f"Deliveries that will be sent again in a moment: {resend(deliveries)}.")

    def has_resend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("warehouse.resend_delivery")


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "start", "role", "used_at", "revoked_at"]
    list_select_related, ordering = ["role"], ["-revoked_at", "-created_at"]
    actions = ["revoke"]

    def get_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[Any]:
        return ["name", "role", *(["start", "created_at", "used_at", "revoked_at"] if obj else [])]

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return getattr(request.user, "is_superuser", False)

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return self.has_view_permission(request)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.text = issue(obj)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        """On this page alone, and not in a message, which would travel in a cookie."""
        context = {**self.admin_site.each_context(request), "title": f"Key for {obj.name}", "key": obj}
        return render(request, "dashboard/new_api_key.html", context)

    @admin.action(description="Revoke", permissions=["add"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys.filter(revoked_at=None):
            ApiKey.objects.filter(pk=key.pk).update(revoked_at=timezone.now())
            self.log_change(request, key, "Revoked")
        self.message_user(request, "These keys no longer work.")
