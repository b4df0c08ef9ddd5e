"""One attempt at one run."""

import logging
from contextlib import nullcontext
from datetime import datetime, timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from .leases import keep_lease
from .models import JobRun
from .registry import JOBS, Run
from .work import WORKER_LOST, State, describe

logger = logging.getLogger(__name__)

FINISH = Path(__file__).with_name("finish.sql").read_text()
# A job that is further behind than this goes straight to its latest time.
CATCH_UP = timedelta(minutes=1)
FEWEST_ATTEMPTS = 5


class ClaimLost(Exception):
    """Another worker has taken the run over."""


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
