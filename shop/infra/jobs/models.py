from django.db import models

from .work import OPEN, Work


class JobRun(Work):
    """One scheduled time of one job. Finishing it adds the row for the next."""

    job = models.CharField()
    scheduled_for = models.DateTimeField()
    schedule = models.CharField()

    class Meta:
        verbose_name = "run"
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(fields=["job", "scheduled_for"], name="one_run_per_scheduled_time"),
            models.UniqueConstraint(fields=["job"], condition=OPEN, name="one_open_run_per_job"),
        ]

    def __str__(self) -> str:
        return f"{self.job} at {self.scheduled_for.isoformat()}"
