"""A user's Celery tasks, however many hang, leave the shop's worker free."""

import pytest
from celery import Celery

from deploy.local import application
from deploy.local.stack import Stack
from shop.infra.jobs.broker import MOST_WAITING
from tests.support.patience import wait_until


def send_hanging_tasks(cluster):
    with Celery(broker=cluster.environment["REDIS_BROKER_URL"], set_as_current=False) as app:
        for _ in range(5):
            app.send_task("a_users_task")


def test_jobs_run_while_tasks_hang(cluster, tmp_path):
    send_hanging_tasks(cluster)
    for program in application.programs(Stack(tmp_path / "dev")):
        if program.name in application.WORKERS:
            options = program.command[program.command.index("worker") + 1 :]
            cluster.worker("tick", options=options, WORKER_CONCURRENCY="1")
    cluster.beat()
    wait_until(cluster.at_gate, "a task hangs")
    before = len(cluster.effects("tick"))
    wait_until(lambda: len(cluster.effects("tick")) > before + 1, "jobs go on")
    assert len(cluster.at_gate()) == 1


@pytest.mark.long
def test_control_one_worker_for_both_is_filled(cluster):
    send_hanging_tasks(cluster)
    cluster.worker("tick", WORKER_CONCURRENCY="1")
    wait_until(cluster.at_gate, "a task hangs")
    cluster.beat()
    wait_until(lambda: cluster.redis.llen("pulse") == MOST_WAITING, "pulses go unread")
    assert cluster.effects("tick") == []
