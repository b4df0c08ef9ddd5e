"""What a worker does on each pulse. A pulse carries nothing, so one that is lost, late or repeated does no harm."""

import time
from collections import deque
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from shop.infra.quarantine import is_quarantined

from .models import JobRun
from .registry import JOBS
from .running import attempt
from .work import OPEN


def run_due_jobs() -> None:
    """While this process is busy with one job, later pulses take the rest to other processes."""
    if is_quarantined():
        return
    next_pulse = time.monotonic() + settings.JOB_PULSE
    runs: deque[Any] = deque(JobRun.objects.filter(OPEN, job__in=JOBS).annotate(now=Now()).order_by("due_at"))
    _add_new_jobs(JOBS.keys() - {run.job for run in runs})
    while runs:
        run = runs.popleft()
        if run.due_at > run.now:
            _follow_changed_schedule(run, run.now)
        elif (following := attempt(run, now=run.now)) and time.monotonic() < next_pulse:
            runs.append(following)  # It may be due too, if the job is catching up.


def _add_new_jobs(names: set[str]) -> None:
    if names:
        with connection.cursor() as cursor:
            (now,) = cursor.execute("SELECT statement_timestamp()").fetchone()
        runs = [JobRun(job=name, **_first_time(name, now)) for name in sorted(names)]
        JobRun.objects.bulk_create(runs, ignore_conflicts=True)


def _follow_changed_schedule(run: JobRun, now: datetime) -> None:
    if not run.attempts and run.schedule != str(JOBS[run.job].schedule):
        run.unchanged().update(**_first_time(run.job, now))


def _first_time(name: str, now: datetime) -> dict[str, object]:
    schedule = JOBS[name].schedule
    first = schedule.after(now)
    return {"schedule": str(schedule), "scheduled_for": first, "due_at": first}
