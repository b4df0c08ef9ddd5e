"""A person's pause or long query is spared PostgreSQL's timeouts. A node's is not."""

import os
import subprocess
import sys

import psycopg
import pytest

from config.env import ROOT
from shop.infra.pauses import TIMEOUTS
from tests.config.test_settings import PRODUCTION
from tests.support.databases import database_url, scratch_database

DAWDLE = """
import time
from django.db import Error, connection, transaction

def pause():
    with transaction.atomic():
        connection.cursor().execute("SELECT 1")
        time.sleep(0.6)

for step in (pause, lambda: connection.cursor().execute("SELECT pg_sleep(0.6)")):
    try:
        step()
        print("spared")
    except Error:
        print("ended")
    connection.close()
"""
SHELL = ["manage.py", "shell", "--no-imports", "--command", DAWDLE]
SCRIPT = ["-c", f"import django; django.setup(){DAWDLE}"]
NODE = ["-c", f"import gunicorn, django; django.setup(){DAWDLE}"]


@pytest.fixture(scope="module")
def impatient():
    with scratch_database("impatient") as name:
        with psycopg.connect(database_url(name), autocommit=True) as database:
            for timeout in TIMEOUTS:
                database.execute(f"ALTER DATABASE {name} SET {timeout} = '300ms'")
        yield {"DATABASE_URL": database_url(name)}


def python(*arguments, typed="", **settings):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"} | settings
    command = [sys.executable, *arguments]
    result = subprocess.run(command, cwd=ROOT, env=environment, input=typed, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.split()


@pytest.mark.parametrize(
    ("command", "settings", "outcome"),
    [
        pytest.param(SHELL, PRODUCTION, "spared", id="a real shop's shell"),
        pytest.param(SCRIPT, {}, "spared", id="a script in the demo"),
        pytest.param(NODE, {"DEBUG": "on"}, "spared", id="a node in watch mode"),
        pytest.param(NODE, {}, "ended", id="control: a node of the demo"),
        pytest.param(SCRIPT, PRODUCTION, "ended", id="control: a real shop's script"),
    ],
)
def test_a_pause_in_a_transaction_and_a_long_query(impatient, command, settings, outcome):
    assert python(*command, **impatient, **settings) == [outcome, outcome]


def test_dbshell_waits_for_a_long_query(impatient):
    assert python("manage.py", "dbshell", "--", "-Atc", "SELECT 7 FROM pg_sleep(0.6)", **impatient) == ["7"]


@pytest.mark.long
def test_a_test_that_stops_at_a_breakpoint_keeps_its_transaction(impatient):
    assert "passed" in python("-m", "pytest", "tests/infra/paused.py", typed="continue\n", **impatient)
