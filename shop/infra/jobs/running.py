"""Run the jobs that are due. The task that asks carries nothing, so one that is lost, late or repeated does no harm."""

import logging
import time
from collections import deque
from contextlib import nullcontext
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models.functions import Now
from django.utils import timezone

from shop.infra.quarantine import is_quarantined

from .models import JobRun
from .registry import JOBS, Run
from .work import OPEN, WORKER_LOST, State, describe, keep_lease

logger = logging.getLogger(__name__)

FINISH = Path(__file__).with_name("finish.sql").read_text()
# A job that is further behind than this goes straight to its latest time.
CATCH_UP = timedelta(minutes=1)
FEWEST_ATTEMPTS = 5


class ClaimLost(Exception):
    """Another worker has taken the run over."""


def run_due_jobs() -> None:
    """While this process is busy with one job, later pulses take the rest to other processes."""
    if is_quarantined():
        return
    deadline = time.monotonic() + settings.JOB_PULSE
    runs: deque[Any] = deque(JobRun.objects.filter(OPEN, job__in=JOBS).annotate(now=Now()).order_by("due_at"))
    _add_new_jobs(JOBS.keys() - {run.job for run in runs})
    while runs:
        run = runs.popleft()
        if run.due_at > run.now:
            _follow_changed_schedule(run, run.now)
        elif (following := attempt(run, now=run.now)) and time.monotonic() < deadline:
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


def attempt(run: JobRun, *, now: datetime) -> JobRun | None:
    """Try a run that is due. If that ends it, return the job's next run."""
    try:
        if run.state == State.RUNNING and _is_hopeless(run, now):
            return _finish(run, State.FAILED, WORKER_LOST)
        if run.claim(scheduled_for=_time_to_run(run, now)):
            return _perform(run, now)
    except ClaimLost:
        logger.warning("job_claim_lost", extra={"run": str(run)})
    return None


def _perform(run: JobRun, now: datetime) -> JobRun | None:
    try:
        with keep_lease(run):
            return _call_and_finish(run)
    except ClaimLost:
        raise
    except (Exception, SystemExit) as error:
        logger.exception("job_failed", extra={"run": str(run), "attempt": run.attempts})
        if _is_hopeless(run, now):
            return _finish(run, State.FAILED, describe(error))
        run.retry_later(describe(error))
        return None


def _call_and_finish(run: JobRun) -> JobRun:
    job = JOBS[run.job]
    with nullcontext() if job.sweep else transaction.atomic(durable=True):
        job.function(Run(run.scheduled_for.astimezone(timezone.get_default_timezone()), run.attempts))
        return _finish(run, State.DONE, run.error)


def _finish(run: JobRun, state: State, error: str) -> JobRun:
    schedule = JOBS[run.job].schedule
    ending = {"id": run.pk, "attempts": run.attempts, "state": state, "error": error}
    following = {"schedule": str(schedule), "next_time": schedule.after(run.scheduled_for)}
    for next_run in JobRun.objects.raw(FINISH, ending | following):
        return next_run
    raise ClaimLost


def _time_to_run(run: JobRun, now: datetime) -> datetime:
    if run.attempts or now - run.scheduled_for <= CATCH_UP:
        return run.scheduled_for
    return max(run.scheduled_for, JOBS[run.job].schedule.latest(now))


def _is_hopeless(run: JobRun, now: datetime) -> bool:
    """A run is tried until it stands in the way of the next."""
    return run.attempts >= FEWEST_ATTEMPTS and JOBS[run.job].schedule.after(run.scheduled_for) <= now
