"""Real web nodes under Gunicorn, whose code a test can replace."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import requests
from django.db import connection

from config.env import ROOT
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from tests.support.databases import database_url
from tests.support.patience import soon, wait_until

THREADS = 2
PATIENCE = 120


class WebNode:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()

    def deploy(self, name, then=""):
        code = f"from {__package__}.sample import release\napplication = release({name!r})\n{then}"
        (self.folder / "deployed.py").write_text(code)

    def get(self, path, **options):
        return requests.get(f"http://{HOST}:{self.port}{path}", **{"timeout": PATIENCE, **options})

    def send(self, request):
        client = socket.create_connection((HOST, self.port), timeout=PATIENCE)
        client.sendall(request)
        return client

    def log(self):
        return (self.folder / "log").read_text()

    @contextlib.contextmanager
    def holding(self, count=THREADS):
        """Takes up that many threads. Yields the requests, which are answered on leaving."""
        with ThreadPoolExecutor(count) as threads:
            try:
                held = [threads.submit(self.get, "/hold") for _ in range(count)]
                soon(lambda: len(list(self.folder.glob("held.*"))) == count)
                yield held
            finally:
                for path in self.folder.glob("held.*"):
                    path.unlink()


@contextlib.contextmanager
def web_node(folder, *options, then="", **settings):
    node = WebNode(folder)
    node.deploy("first", then)
    environment = os.environ | {
        "DATABASE_URL": database_url(connection.settings_dict["NAME"]),
        "WEB_CONCURRENCY": "1",
        "WEB_THREADS": str(THREADS),
        "SAMPLE_FOLDER": str(folder),
        "PYTHONPATH": str(folder),
        "PYTHONDONTWRITEBYTECODE": "1",
        **settings,
    }
    environment.pop("DJANGO_SETTINGS_MODULE", None)  # A node must start without it.
    command = [sys.executable, "-m", "gunicorn", "--config=python:config.gunicorn", f"--bind={HOST}:{node.port}"]
    with (folder / "log").open("w") as log:
        node.process = subprocess.Popen(
            [*command, *options, "deployed"], env=environment, cwd=ROOT, stdout=log, stderr=log, process_group=0
        )
    try:
        node.master = psutil.Process(node.process.pid)
        wait_until(answers_http(node.port, "/livez"), seconds=PATIENCE)
        yield node
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(node.process.pid, signal.SIGKILL)
        node.process.wait()
        print(node.log())
