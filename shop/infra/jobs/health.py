"""Whether jobs are getting done, asked of PostgreSQL so that it works with Celery and Redis down."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Now
from health_check.base import HealthCheck
from health_check.exceptions import ServiceUnavailable

from shop.infra.quarantine import is_quarantined

from .models import JobRun
from .registry import JOBS
from .work import OPEN, State


def stalled_jobs() -> list[str]:
    """The jobs that have been due for a minute with no worker taking them, or that no worker has ever seen."""
    on_time = JobRun.objects.filter(OPEN, due_at__gt=Now() - timedelta(seconds=settings.JOB_STALLED_AFTER))
    return sorted(JOBS.keys() - set(on_time.values_list("job", flat=True)))


def failing_jobs() -> list[str]:
    """The jobs whose current run has failed three times, or whose last run was given up."""
    finished = JobRun.objects.filter(~OPEN, job=OuterRef("job")).order_by("-scheduled_for")
    runs = JobRun.objects.filter(OPEN, job__in=JOBS).annotate(last_state=Subquery(finished.values("state")[:1]))
    failed_thrice = Q(attempts__gt=3) | Q(attempts=3, state=State.WAITING)
    return sorted(runs.filter(failed_thrice | Q(last_state=State.FAILED)).values_list("job", flat=True))


def trouble() -> str:
    """A line for a monitor, empty if all is well."""
    if is_quarantined():
        return "No job runs while the shop is in quarantine."
    found = {"stalled": stalled_jobs(), "failing": failing_jobs()}
    return " ".join(f"Jobs are {what}: {', '.join(names)}." for what, names in found.items() if names)


def silence() -> str:
    """The same for the whole chain of beat, broker and worker. Some jobs are due at every pulse, so it soon shows."""
    seconds = max(15, 3 * settings.JOB_PULSE)
    recent = JobRun.objects.filter(started_at__gt=Now() - timedelta(seconds=seconds))
    return "" if recent.exists() else f"No worker has begun a job in the last {seconds:g} seconds."


@dataclass
class Jobs(HealthCheck):  # type: ignore[misc]
    """For django-health-check. Keep it out of readiness: a shop sells with every worker down."""

    look = staticmethod(trouble)

    def run(self) -> None:
        try:
            if found := self.look():
                raise ServiceUnavailable(found)
        except Error as error:
            raise ServiceUnavailable("PostgreSQL is not answering.") from error
        finally:
            connection.close()  # Checks run in a thread that no request cleans up after.


class Workers(Jobs):
    look = staticmethod(silence)
