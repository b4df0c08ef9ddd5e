from django.contrib import admin

from .models import JobRun
from .work_admin import WorkAdmin, to_the_second


@admin.register(JobRun)
class JobRunAdmin(WorkAdmin):
    list_display = ["job", "time", "state", "attempts", "duration", "last_error"]
    list_filter = ["job", "state", ("error", admin.EmptyFieldListFilter)]
    ordering = ["-scheduled_for"]
    fields = ["job", "schedule", "time", "state", "attempts", "next_attempt", "worker", "duration", "traceback"]

    @admin.display(description="scheduled for", ordering="scheduled_for")
    def time(self, run: JobRun) -> str:
        return to_the_second(run.scheduled_for)
