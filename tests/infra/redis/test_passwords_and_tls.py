import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.env import ROOT
from shop.infra.locks import Lock, LockUnavailable
from shop.infra.locks.process import process
from tests.infra.locks.rivals import LONG
from tests.support.patience import soon

TOPOLOGIES = ["single", "sentinel", "cluster"]


@pytest.mark.parametrize("topology", ["single", "sentinel"])
def test_cache_sessions_locks_and_a_celery_worker_all_work(secured, topology, tmp_path):
    urls = {f"REDIS_{role}_URL": secured.url(topology, db) for db, role in enumerate(("STATE", "CACHE", "BROKER"))}
    options = {"env": os.environ | urls | {"REDIS_LOCK_URL": ""}, "cwd": ROOT, "text": True}
    celery = [sys.executable, "-m", "celery", "--app=config.celery", "worker", "--pool=solo", "--loglevel=INFO"]
    log = tmp_path / "worker.log"
    with log.open("w") as output, subprocess.Popen(celery, stdout=output, stderr=output, **options) as worker:
        try:
            used = subprocess.run([sys.executable, "-m", f"{__package__}.every_role"], capture_output=True, **options)
            assert (used.returncode, used.stdout) == (0, "cached remembered True\n"), used.stderr
        finally:
            worker.kill()
    assert "hunter" not in log.read_text()


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_a_waiter_subscribes_and_is_served(secured, settings, name, topology):
    settings.REDIS_LOCK_URL = secured.url(topology)
    with ThreadPoolExecutor() as threads, Lock(name):
        turn = threads.submit(Lock(name, wait=LONG, lease=1).acquire)
        soon(lambda: process.subscription._heard_at)
    assert turn.result()


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize(
    ("fault", "cause"), [({"password": "hunter9"}, "password"), ({"trusted": False}, "certificate verify failed")]
)
def test_a_wrong_password_or_an_unknown_certificate_is_named(secured, settings, name, topology, fault, cause):
    settings.REDIS_LOCK_URL = secured.url(topology, **fault)
    with pytest.raises(LockUnavailable, match=cause) as raised:
        Lock(name).acquire()
    assert "hunter" not in str(raised.value)
