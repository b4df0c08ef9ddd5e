import json
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.infra.jobs.admin import WorkAdmin, preformatted

from .delivery import retry
from .models import OutboxMessage


@admin.register(OutboxMessage)
class OutboxMessageAdmin(WorkAdmin):
    list_display = ["key", "handler", "state", "attempts", "created_at", "last_error"]
    list_filter = ["state", "handler"]
    search_fields = ["key", "request_id"]
    ordering = ["-id"]
    actions = ["retry_now"]
    fields = [
        "key",
        "handler",
        "urgent",
        "content",
        "request_id",
        "created_at",
        "state",
        "attempts",
        "next_attempt",
        "duration",
        "traceback",
    ]

    def get_fields(self, request: HttpRequest, obj: OutboxMessage | None = None) -> list[Any]:
        # Until it is delivered, a mail's text may hold a code or a link that opens an account.
        return [name for name in self.fields if name != "content" or getattr(request.user, "is_superuser", False)]

    @admin.display(description="arguments")
    def content(self, message: OutboxMessage) -> str:
        return preformatted(json.dumps(message.arguments, indent=2, ensure_ascii=False))

    @admin.action(description="Retry now", permissions=["retry"])
    def retry_now(self, request: HttpRequest, queryset: QuerySet[OutboxMessage]) -> None:
        if count := retry(queryset):
            self.message_user(request, f"Messages that will be tried again in a moment: {count}.")
        else:
            self.message_user(request, "Only parked, refused and waiting messages can be retried.", messages.WARNING)

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("outbox.retry_outboxmessage")
