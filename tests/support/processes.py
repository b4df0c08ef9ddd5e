"""Run one of the shop's programs on the tests' servers, with its output in a file."""

import contextlib
import os
import signal
import subprocess
import sys

from config.env import ROOT
from deploy.local.ports import HOST


@contextlib.contextmanager
def running(log, module, *arguments, **settings):
    command = [sys.executable, "-m", module, *arguments]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", "WEB_CONCURRENCY": "1"} | settings
    with log.open("a") as output:
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output, stderr=output, process_group=0)
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(log.read_text())


def running_gunicorn(log, port, *application, config="config.gunicorn", **settings):
    return running(log, "gunicorn", f"--config=python:{config}", f"--bind={HOST}:{port}", *application, **settings)
