import asyncio
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db.models.functions import Now
from django.template import Context, Template

from shop.infra.jobs import job
from shop.infra.jobs.health import Jobs, failing_jobs, stalled_jobs
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.running import run_due_jobs

from .rows import due_run


@pytest.fixture(autouse=True)
def report(no_jobs):
    @job(cron="0 0 1 1 *")
    def report(run): ...


def warning():
    return Template("{% load jobs %}{% stalled_jobs_warning %}").render(Context()).strip()


def check():
    return asyncio.run(Jobs().get_result()).error


def test_health_and_the_admin_say_when_workers_stop_consuming_and_when_they_are_back():
    due_run("report", ago=timedelta(minutes=2))

    assert "Jobs are stalled: report." in warning()
    assert "Jobs are stalled: report." in str(check())
    with pytest.raises(CommandError, match="Jobs are stalled: report"):
        call_command("check_jobs")

    run_due_jobs()

    assert (warning(), check()) == ("", None)
    call_command("check_jobs")


def test_job_that_no_worker_has_ever_seen_is_stalled():
    assert stalled_jobs() == ["report"]


def test_long_run_with_a_live_worker_is_not_stalled():
    assert due_run("report", ago=timedelta(minutes=5)).claim()

    assert stalled_jobs() == []


@pytest.mark.parametrize(("attempts", "failing"), [(2, []), (3, ["report"])])
def test_job_is_failing_from_its_third_failure(attempts, failing):
    due_run("report", attempts=attempts)

    assert failing_jobs() == failing


def test_job_whose_run_was_given_up_is_failing_until_one_succeeds():
    due_run("report", ago=timedelta(days=1), state="failed", finished_at=Now())
    due_run("report")
    assert "Jobs are failing: report." in warning()

    run_due_jobs()

    assert failing_jobs() == []


def test_admin_shows_a_runs_duration_and_its_error_as_text(admin_client):
    error = "Traceback\nValueError: <b>bold</b>"
    run = due_run("report", state="failed", error=error, started_at=Now() - timedelta(seconds=2), finished_at=Now())

    for page in ("/admin/jobs/jobrun/?o=5", f"/admin/jobs/jobrun/{run.pk}/change/"):
        assert "2.000 s" in (html := admin_client.get(page).text)
        assert "ValueError: &lt;b&gt;bold&lt;/b&gt;" in html
    assert admin_client.post(f"/admin/jobs/jobrun/{run.pk}/delete/", {"post": "yes"}).status_code == 403
    assert JobRun.objects.exists()
