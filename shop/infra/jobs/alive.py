"""`python -m shop.infra.jobs.alive [PID]`: the liveness probe of Celery's workers and beats.

Each keeps a file locked, and touches it from its main loop. The probe needs no settings and calls no server.
"""

import argparse
import contextlib
import fcntl
import os
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

EVERY = 2
STUCK_AFTER = 60
PREFIX = "doorbuster-alive-"


def signal_life() -> None:
    os.utime(_own_file())


def silences() -> dict[int, float]:
    """For each of this user's workers and beats, by process id, the seconds since it last gave a sign."""
    found = {}
    for path in folder().glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
            silence = time.time() - os.fstat(file.fileno()).st_mtime
            try:
                fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                found[int(path.name.removeprefix(PREFIX).split("-")[0])] = silence
            else:
                if silence > STUCK_AFTER:
                    path.unlink()  # Its process was killed.
    return found


def folder() -> Path:
    return Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())


@cache
def _own_file() -> int:
    silences()  # To sweep.
    descriptor, _ = tempfile.mkstemp(prefix=f"{PREFIX}{os.getpid()}-", dir=folder())
    fcntl.lockf(descriptor, fcntl.LOCK_EX)  # This kind ends with the process, and no child inherits it.
    return descriptor


def main() -> str | None:
    parser = argparse.ArgumentParser(description="Exit with 1 unless Celery's workers and beats here are alive.")
    parser.add_argument("pid", nargs="?", type=int, help="only this one")
    wanted = parser.parse_args().pid
    found = {pid: silence for pid, silence in silences().items() if wanted in (None, pid)}
    if not found:
        return "No worker or beat is running here." if wanted is None else f"{wanted} is no running worker or beat."
    stuck = [f"Process {pid} has been stuck for {age:.0f} s." for pid, age in found.items() if age > STUCK_AFTER]
    return " ".join(stuck) or None


if __name__ == "__main__":
    sys.exit(main())
