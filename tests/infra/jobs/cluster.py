"""Real Celery workers and beats on the test database, with a broker of their own that a test may kill."""

import contextlib
import os
import signal
import subprocess
import sys

import pytest
import redis
from django.db import connection

from deploy.local.places import ROOT, TOOLS
from deploy.local.ports import HOST, free_port
from tests.support.databases import database_url
from tests.support.patience import listens, wait_until

CELERY = [sys.executable, "-m", "celery", "--app=tests.infra.jobs.celery_app"]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.port = free_port()
        self.redis = redis.Redis(HOST, self.port)
        self.environment = {
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "DATABASE_URL": database_url(connection.settings_dict["NAME"]),
            "REDIS_BROKER_URL": f"redis://{HOST}:{self.port}/0",
            "JOB_PULSE": "0.3",
            "PGAPPNAME": "worker",
            "SAMPLE_FOLDER": str(folder),
        }

    def start_broker(self):
        options = ["--bind", HOST, "--port", str(self.port), "--save", "", "--dir", self.folder]
        self.broker = self._start([TOOLS / "bin" / "redis-server", *options])
        wait_until(listens(self.port))

    def worker(self, *jobs, options=(), **environment):
        """A worker that knows only the named jobs, of the shop's or of `samples.py`."""
        command = [*CELERY, "worker", *options, "--without-mingle", f"--hostname=worker-{len(self.processes)}"]
        return self._start(command, SAMPLE_JOBS=" ".join(jobs), **environment)

    def beat(self, **environment):
        return self._start([*CELERY, "beat"], **environment)

    def kill(self, process):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.processes.remove(process)

    def effects(self, name):
        """What a sample has committed, in order."""
        with connection.cursor() as cursor:
            return [what for (what,) in cursor.execute("SELECT what FROM effect WHERE name = %s ORDER BY id", [name])]

    def at_gate(self):
        """The ids of the processes that have got halfway through a sample."""
        return [int(path.suffix[1:]) for path in self.folder.glob("at-gate.*")]

    def open_gate(self):
        (self.folder / "gate-open").touch()

    def log(self):
        return (self.folder / "log").read_text()

    def _start(self, command, **environment):
        environment = {**os.environ, **self.environment, **environment}
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log, process_group=0)
        self.processes.append(process)
        return process


@pytest.fixture
def cluster(transactional_db, tmp_path):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE effect (id serial, name text, what text)")
    cluster = Cluster(tmp_path)
    try:
        cluster.start_broker()
        yield cluster
    finally:
        for process in cluster.processes[::-1]:
            cluster.kill(process)
        print(cluster.log())
        with connection.cursor() as cursor:
            cursor.execute("DROP TABLE effect")
