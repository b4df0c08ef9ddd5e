"""The read-only admin of runs, which outbox messages share."""

from datetime import datetime

from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.timezone import localtime

from .models import JobRun
from .work import State, Work


class WorkAdmin(admin.ModelAdmin):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Work | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Work | None = None) -> bool:
        return False

    @admin.display(ordering=F("finished_at") - F("started_at"))
    def duration(self, work: Work) -> str:
        if work.started_at and work.finished_at:
            return f"{(work.finished_at - work.started_at).total_seconds():.3f} s"
        return "-"

    def next_attempt(self, work: Work) -> str:
        return to_the_second(work.due_at) if work.state == State.WAITING else "-"

    def last_error(self, work: Work) -> str:
        return Truncator(work.error.strip().rpartition("\n")[2]).chars(100)

    def traceback(self, work: Work) -> str:
        return preformatted(work.error) if work.error else "-"


def to_the_second(moment: datetime) -> str:
    """The admin's own format stops at minutes."""
    return date_format(localtime(moment), "Y-m-d H:i:s")


def preformatted(text: str) -> str:
    return format_html("<pre>{}</pre>", text)


@admin.register(JobRun)
class JobRunAdmin(WorkAdmin):
    list_display = ["job", "time", "state", "attempts", "duration", "last_error"]
    list_filter = ["job", "state", ("error", admin.EmptyFieldListFilter)]
    ordering = ["-scheduled_for"]
    fields = ["job", "schedule", "time", "state", "attempts", "next_attempt", "worker", "duration", "traceback"]

    @admin.display(description="scheduled for", ordering="scheduled_for")
    def time(self, run: JobRun) -> str:
        return to_the_second(run.scheduled_for)
