"""REDIS_URL alone, on a server that has only database 0, as many hosted ones do."""

import os
import subprocess
import sys

import pytest

from config.env import ROOT
from deploy.local.ports import HOST, free_port
from deploy.local.redis_process import REDIS_SERVER
from tests.support.patience import listens, soon

CLEAR_THE_CACHES = """
import django
django.setup()
from django.core.cache import cache, caches
from config.celery import app
from shop.infra.locks import Lock
from shop.infra.redis import state_redis
from shop.infra.sessions import SessionStore

def left():
    found = {
        "page": cache.get("page") or cache.get("page", version=2) or cache.get("2499"),
        "session": SessionStore().exists(session.session_key),
        "lock": lock.owned(),
        "task": state_redis().llen("celery"),
    }
    print(*(name for name in found if found[name]))

(session := SessionStore()).create()
app.send_task("celery.accumulate", queue="celery")
cache.set_many({"page": 1, **{str(number): 1 for number in range(2500)}})
cache.set("page", 1, version=2)
with Lock("held") as lock:
    left()
    cache.clear()
    left()
    caches["state"].clear()
    left()
"""


@pytest.fixture
def only_database_0(tmp_path):
    port = free_port()
    command = [REDIS_SERVER, "--bind", HOST, "--port", str(port), "--databases", "1", "--save", "", "--logfile", "log"]
    with subprocess.Popen(command, cwd=tmp_path) as server:
        try:
            soon(listens(port))
            yield f"redis://{HOST}:{port}"
        finally:
            server.kill()


def test_clearing_a_cache_spares_everything_else(only_database_0):
    roles = {f"REDIS_{role}_URL": "" for role in ("STATE", "CACHE", "BROKER", "LOCK")}
    environment = os.environ | roles | {"REDIS_URL": only_database_0, "DJANGO_SETTINGS_MODULE": "config.settings"}
    command = [sys.executable, "-c", CLEAR_THE_CACHES]
    result = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert result.stdout.splitlines() == ["page session lock task", "session lock task", "lock task"], result.stderr
