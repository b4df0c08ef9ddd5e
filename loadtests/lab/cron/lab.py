"""Every scheduler sends its own copy of a task. A row to claim for each scheduled time makes the copies harmless."""

import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import psutil
import psycopg

from deploy.local import application, lifecycle, postgres
from loadtests.lab.children import running
from loadtests.management import Management
from loadtests.waiting import wait_for

from . import EVERY_SECONDS

TIMES = 4
SETTINGS = {"DJANGO_SETTINGS_MODULE": "loadtests.lab.cron.settings", "LOG_LEVEL": "ERROR", "JOB_PULSE": "0.5"}
ROW = "{:>10}{:>17}{:>26}{:>23}"


def run() -> bool:
    runs = []
    with lifecycle.temporary_servers(SETTINGS) as stack, ExitStack() as children:
        settings = application.environment(stack)
        Management(settings).run("migrate").check_returncode()
        database = children.enter_context(psycopg.connect(postgres.url(stack), autocommit=True))
        database.execute("CREATE TABLE lab_reports (claim text, moment timestamptz)")

        def celery(command: str) -> psutil.Process:
            return children.enter_context(
                running("celery", "--app=config.celery", "--quiet", command, settings=settings)
            )

        celery("worker")
        print(f"A report is due every {EVERY_SECONDS} s. Each row watches for {TIMES * EVERY_SECONDS} s.\n")
        print(ROW.format("schedulers", "times it was due", "runs without the claim", "runs with the claim"))
        for beats in (1, 2, 3):
            beat = celery("beat")
            wait_for("a beat to reach Redis", beat.net_connections)
            runs.append(_count_runs(database))
            print(ROW.format(beats, TIMES, *runs[-1]), flush=True)
    return runs[-1][0] > TIMES and all(claimed == TIMES for _, claimed in runs)


def _count_runs(database: psycopg.Connection) -> tuple[int, int]:
    """Without the claim, and with it."""

    def reports(claim: str, since: datetime, until: datetime) -> int:
        query = "SELECT FROM lab_reports WHERE claim = %s AND moment >= %s AND moment < %s"
        return database.execute(query, [claim, since, until]).rowcount

    def wait_past(moment: datetime) -> None:
        wait_for("a report", lambda: reports("with", moment, moment + timedelta(days=1)))

    wait_past(datetime.now(UTC))
    began = datetime.now(UTC)
    time.sleep(TIMES * EVERY_SECONDS)
    wait_past(ended := began + timedelta(seconds=TIMES * EVERY_SECONDS))
    return reports("without", began, ended), reports("with", began, ended)
