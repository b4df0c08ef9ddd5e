"""The life of a run, with the test as the worker."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.db.models.functions import Now
from django.utils import timezone

from shop.infra.jobs import job, work
from shop.infra.jobs.jobs import UNEVENTFUL_RUNS_KEPT, prune_runs
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.running import FEWEST_ATTEMPTS, attempt, run_due_jobs
from shop.infra.jobs.work import OPEN, WORKER_LOST

from .rows import due_run, end_waiting

pytestmark = pytest.mark.usefixtures("no_jobs")

YEARLY = "0 0 1 1 *"


def test_new_job_waits_for_its_first_time_and_an_idle_pulse_is_two_statements(django_assert_num_queries):
    @job(cron=YEARLY)
    def new(run): ...

    run_due_jobs()
    with django_assert_num_queries(2):  # The quarantine, and the open runs.
        run_due_jobs()

    run = JobRun.objects.get()
    assert (run.state, run.attempts, run.scheduled_for.year) == ("waiting", 0, timezone.now().year + 1)


def test_changed_schedule_moves_the_next_run():
    @job(every=timedelta(hours=1))
    def moved(run): ...

    due_run("moved", ago=-timedelta(days=200), schedule=YEARLY)
    run_due_jobs()

    assert JobRun.objects.get().scheduled_for <= timezone.now() + timedelta(hours=1)


def test_of_two_workers_that_read_the_same_run_one_runs_it():
    calls = []

    @job(cron=YEARLY, sweep=True)
    def contested(run):
        calls.append(connection.in_atomic_block)
        attempt(seen_by_rival, now=timezone.now())

    seen_by_rival = due_run("contested")
    run_due_jobs()
    attempt(seen_by_rival, now=timezone.now())

    assert calls == [False]


def test_failing_job_is_rolled_back_and_retried_with_growing_backoff():
    @job(cron=YEARLY)
    def flaky(run):
        Group.objects.create(name=f"attempt {run.attempt}")
        if run.attempt < 4:
            raise ValueError("not \0 yet \ud800")

    run, backoffs = due_run("flaky"), []
    for _ in range(3):
        before = timezone.now()
        run_due_jobs()
        run.refresh_from_db()
        backoffs.append((run.due_at - timezone.now(), run.due_at - before))
        end_waiting(JobRun)
    run_due_jobs()

    for (least, most), seconds in zip(backoffs, (2, 4, 8), strict=True):
        assert least <= timedelta(seconds=seconds) <= most
    run.refresh_from_db()
    assert (run.state, run.error.splitlines()[-1]) == ("done", r"ValueError: not \0 yet \ud800")
    assert [group.name for group in Group.objects.filter(name__startswith="attempt")] == ["attempt 4"]


@pytest.mark.parametrize(
    ("schedule", "state"), [({"every": timedelta(seconds=1)}, "failed"), ({"cron": YEARLY}, "waiting")]
)
def test_failing_run_is_given_up_only_when_it_holds_up_the_next(schedule, state):
    @job(**schedule)
    def broken(run):
        raise SystemExit(1)

    run = due_run("broken", ago=timedelta(seconds=5), attempts=FEWEST_ATTEMPTS - 1)
    run_due_jobs()

    run.refresh_from_db()
    assert (run.state, run.attempts) == (state, FEWEST_ATTEMPTS)
    assert JobRun.objects.filter(OPEN).count() == 1


def test_run_that_keeps_killing_its_worker_is_given_up():
    @job(every=timedelta(seconds=1))
    def deadly(run): ...

    run = due_run("deadly", ago=timedelta(seconds=5), state="running", attempts=FEWEST_ATTEMPTS)
    run_due_jobs()

    run.refresh_from_db()
    assert (run.state, run.error) == ("failed", WORKER_LOST)


def test_pruning_keeps_recent_runs_failures_and_each_jobs_next_run(monkeypatch):
    monkeypatch.setattr(work, "DELETE_BATCH", 2)

    @job(cron=YEARLY)
    def kept(run): ...

    long_ago, now = timedelta(days=15), timezone.now()
    due_run("removed_from_the_code", ago=long_ago)
    due_run("kept", ago=long_ago * 2, state="failed", finished_at=Now())
    overdue = due_run("kept", ago=long_ago)
    failure = due_run("kept", ago=timedelta(days=1), state="failed", finished_at=Now())
    uneventful = JobRun.objects.bulk_create(
        JobRun(job="kept", scheduled_for=now - timedelta(seconds=n), state="done", attempts=1, finished_at=now)
        for n in range(UNEVENTFUL_RUNS_KEPT + 5)
    )

    prune_runs(None)

    assert set(JobRun.objects.all()) == {overdue, failure, *uneventful[:-5]}
