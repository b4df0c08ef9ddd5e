"""The promises about jobs, kept by real beats, workers and a broker."""

import os
import re
import signal
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.db.models import F

from shop.infra.jobs.broker import MOST_WAITING
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.work import WORKER_LOST
from tests.support.patience import wait_until

from .rows import due_run

BOTH_KINDS = ("long_job", "long_sweep")


def done(job):
    return JobRun.objects.filter(job=job, state="done")


def wait_for_pulses(cluster, count):
    pulses = cluster.folder / "pulses"
    pulses.touch()
    before = pulses.stat().st_size
    wait_until(lambda: pulses.stat().st_size >= before + count)


def test_two_beats_five_seconds_apart_give_one_run_for_each_time_and_skip_none(cluster):
    beats = [cluster.beat(), cluster.beat(CLOCK_SKEW="-5")]
    for _ in range(2):
        cluster.worker("tick", "sweeping_tick", WORKER_CONCURRENCY="2")
    wait_until(lambda: all((cluster.folder / f"beat.{beat.pid}").exists() for beat in beats))
    wait_until(lambda: done("tick").count() >= 7 and done("sweeping_tick").count() >= 7)

    for job in ("tick", "sweeping_tick"):
        finished = sorted(int(run.scheduled_for.timestamp()) for run in done(job))
        written = [int(time) for time in cluster.effects(job)]
        assert written == list(range(written[0], written[-1] + 1))
        assert finished == written[: len(finished)]
    assert not JobRun.objects.filter(started_at__lt=F("scheduled_for")).exists()
    assert not re.search("received|succeeded|Sending due task", cluster.log())


def test_control_without_the_claim_runs_twice(cluster):
    due_run("long_sweep")
    cluster.beat()
    cluster.beat(CLOCK_SKEW="-5")
    cluster.worker("long_sweep", WITHOUT_CLAIM="1")

    wait_until(lambda: len(cluster.effects("long_sweep")) >= 2)

    assert JobRun.objects.count() == 1


def test_long_runs_outlive_their_lease_and_repeated_pulses_and_block_no_other_job(cluster):
    runs = [due_run(job) for job in BOTH_KINDS]
    cluster.beat()
    cluster.worker(*BOTH_KINDS, "broken", "tick", JOB_LEASE="4")
    wait_until(lambda: len(cluster.at_gate()) == 2)

    # Every pulse is the same message, so each is a redelivery of those that began the long runs.
    ticks = done("tick").count()
    wait_until(lambda: done("tick").count() >= ticks + 6)
    wait_until(JobRun.objects.filter(job="broken", attempts__gte=2, error__contains="out of order").exists)
    cluster.open_gate()

    for run in runs:
        assert wait_until(done(run.job).first).attempts == 1
        assert cluster.effects(run.job) == ["1"]


def test_runs_of_a_worker_killed_halfway_are_taken_over_and_finish_once(cluster):
    runs = [due_run(job) for job in BOTH_KINDS]
    cluster.beat()
    doomed = cluster.worker(*BOTH_KINDS, JOB_LEASE="3")
    wait_until(lambda: len(cluster.at_gate()) == 2)

    cluster.kill(doomed)
    cluster.open_gate()
    cluster.worker(*BOTH_KINDS)

    for run in runs:
        assert (wait_until(done(run.job).first).attempts, done(run.job).get().error) == (2, WORKER_LOST)
    assert cluster.effects("long_job") == ["2"]
    assert cluster.effects("long_sweep") == ["1", "2"]


def test_frozen_worker_that_wakes_after_a_takeover_cannot_finish(cluster):
    runs = [due_run(job) for job in BOTH_KINDS]
    cluster.beat()
    cluster.worker(*BOTH_KINDS, JOB_LEASE="2")
    wait_until(lambda: len(cluster.at_gate()) >= 2)
    frozen = cluster.at_gate()
    for pid in frozen:
        os.kill(pid, signal.SIGSTOP)
    cluster.open_gate()
    finished = [wait_until(done(run.job).values().first) for run in runs]

    for pid in frozen:
        os.kill(pid, signal.SIGCONT)

    # If it slept for long, PostgreSQL has ended the short job's transaction, and it fails instead.
    wait_until(lambda: cluster.log().count("job_claim_lost") + cluster.log().count("job_failed") >= 2)
    wait_for_pulses(cluster, 3)
    assert [done(run.job).values().get() for run in runs] == finished
    assert cluster.effects("long_job") == [str(finished[0]["attempts"])]


@pytest.mark.long
def test_after_three_days_down_a_daily_job_runs_once_and_a_frequent_one_replays_nothing(cluster):
    now = datetime.now(UTC)
    due_run("daily", ago=timedelta(days=3))
    due_run("tick", ago=timedelta(days=3))
    cluster.beat()
    cluster.worker("daily", "tick", TIME_ZONE=zone_where_it_is_evening(now))

    wait_until(lambda: done("daily").exists() and done("tick").count() >= 2)
    wait_for_pulses(cluster, 3)

    (ran_for,) = map(datetime.fromisoformat, cluster.effects("daily"))
    assert (ran_for.hour, ran_for.minute) == (7, 0)
    assert now - timedelta(days=1) < ran_for < now
    assert int(cluster.effects("tick")[0]) >= int(now.timestamp())


def zone_where_it_is_evening(now):
    """Far from the daily job's time, which must not come round during the test."""
    return f"Etc/GMT{(now.hour - 19 + 12) % 24 - 12:+d}"


def test_jobs_go_on_with_none_skipped_after_redis_and_database_connections_are_lost(cluster):
    cluster.beat()
    cluster.worker("tick")
    wait_until(done("tick").exists)

    cluster.kill(cluster.broker)
    wait_until(lambda: "pulse_not_sent" in cluster.log() or "broker_away" in cluster.log())
    with connection.cursor() as cursor:
        others = "datname = current_database() AND pid <> pg_backend_pid() AND application_name = 'worker'"
        cursor.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
    cluster.start_broker()
    back = datetime.now(UTC)

    wait_until(done("tick").filter(scheduled_for__gt=back).exists)
    written = [int(time) for time in cluster.effects("tick")]
    assert written == list(range(written[0], written[-1] + 1))


def test_pulses_do_not_pile_up_while_workers_are_down(cluster):
    cluster.beat(JOB_PULSE="0.1")

    def looks_at_queue():
        return cluster.redis.info("commandstats").get("cmdstat_exec", {}).get("calls", 0)

    wait_until(lambda: looks_at_queue() > 20)

    assert cluster.redis.llen("pulse") == MOST_WAITING


@pytest.mark.long
def test_hung_job_is_stopped_at_the_time_limit_and_tried_again(cluster):
    due_run("long_job")
    cluster.beat(JOB_TIME_LIMIT="2")  # The limit travels with the pulse.
    cluster.worker("long_job")

    wait_until(JobRun.objects.filter(error__contains="SoftTimeLimitExceeded").exists)
    cluster.open_gate()

    assert [str(wait_until(done("long_job").first).attempts)] == cluster.effects("long_job")
