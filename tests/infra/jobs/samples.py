"""Jobs and handlers for real workers. Each leaves a row in `effect`; some then wait for the test to open a gate."""

import os
from datetime import timedelta
from pathlib import Path

from celery import shared_task
from django.db import connection

from shop.infra import outbox
from shop.infra.jobs import job

FOLDER = Path(os.environ["SAMPLE_FOLDER"])
SECOND = timedelta(seconds=1)
YEARLY = "0 0 1 1 *"


def note(name):
    with (FOLDER / name).open("a") as file:
        file.write(".")


def write(name, what):
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO effect (name, what) VALUES (%s, %s)", [name, str(what)])


def wait_at_gate():
    note(f"at-gate.{os.getpid()}")
    while not (FOLDER / "gate-open").exists():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_sleep(0.05)")  # Busy, so that a transaction is not ended for being idle.


@job(every=SECOND)
def tick(run):
    write("tick", int(run.scheduled_for.timestamp()))


@job(every=SECOND, sweep=True)
def sweeping_tick(run):
    write("sweeping_tick", int(run.scheduled_for.timestamp()))


@job(every=SECOND)
def broken(run):
    raise RuntimeError("out of order")


@job(cron="0 7 * * *")
def daily(run):
    write("daily", run.scheduled_for.isoformat())


@job(cron=YEARLY)
def long_job(run):
    write("long_job", run.attempt)
    wait_at_gate()


@job(cron=YEARLY, sweep=True)
def long_sweep(run):
    write("long_sweep", run.attempt)
    wait_at_gate()


@shared_task(name="a_users_task")
def a_users_task():
    wait_at_gate()


@outbox.handler
def long_delivery(message):
    write("long_delivery", message.key)
    wait_at_gate()
