"""Load new code in a process of its own, so that a mistake in it cannot take a running node down."""

import contextlib
import signal
import subprocess
import sys

from django.db import OperationalError
from gunicorn.app.wsgiapp import WSGIApplication
from gunicorn.arbiter import Arbiter

from .handover import first_environment
from .readiness import missing_migrations

LONGEST_SECONDS = 120
VERDICT = "passed"  # On standard output. The exit status is lost whenever Gunicorn is the first to reap the process.


def start(master: Arbiter) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "shop.infra.nodes.trial", *sys.argv[1:]]
    return subprocess.Popen(command, cwd=master.START_CTX["cwd"], env=first_environment(master), stdout=subprocess.PIPE)


def passed(trial: subprocess.Popen[bytes]) -> bool:
    return trial.communicate()[0].endswith(VERDICT.encode())


def _load() -> None:
    gunicorn = WSGIApplication()
    _ = gunicorn.cfg.worker_class
    gunicorn.load()

    with contextlib.suppress(OperationalError):  # The reload may be the cure for that.
        if missing := missing_migrations():
            sys.exit(f"Migrate first. The database lacks {', '.join(missing)}.")


if __name__ == "__main__":
    signal.alarm(LONGEST_SECONDS)
    with contextlib.redirect_stdout(sys.stderr):
        _load()
    print(VERDICT, end="")
