"""Processes that last as long as a block."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping

import psutil

from deploy.local.places import ROOT, VENV
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from loadtests.waiting import wait_for


@contextlib.contextmanager
def running(program: str, *arguments: str, settings: Mapping[str, str]) -> Iterator[psutil.Process]:
    command = [str(VENV / "bin" / program), *arguments]
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, **settings}, stdout=subprocess.DEVNULL) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.send_signal(signal.SIGTERM)


@contextlib.contextmanager
def gunicorn(application: str, *, workers: int, **settings: str) -> Iterator[int]:
    """Yields its port. Two threads, since the sync worker keeps no connection alive."""
    port = free_port()
    options = [f"--bind={HOST}:{port}", f"--workers={workers}", "--threads=2", "--preload", "--keep-alive=60"]
    quietly = ["--no-control-socket", "--log-level=error", "--graceful-timeout=1"]
    with running("gunicorn", application, *options, *quietly, settings=settings) as master:
        wait_for("Gunicorn", lambda: len(master.children()) == workers and answers_http(port, "/")())
        yield port
