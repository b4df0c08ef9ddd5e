"""A master starts afresh under the same process id. Its sockets stay open, and its workers serve meanwhile."""

import json
import os
import signal
import sys
from dataclasses import dataclass
from typing import NoReturn

from gunicorn.arbiter import Arbiter
from gunicorn.sock import create_sockets
from gunicorn.workers.workertmp import WorkerTmp

VARIABLE = "GUNICORN_HANDOVER"


@dataclass
class OldWorker:
    """As much of a worker as the master needs to end it, wait for it and, if it hangs, kill it."""

    pid: int
    tmp: WorkerTmp
    age: int = 0
    aborted: bool = False


def start_afresh(master: Arbiter) -> NoReturn:
    # Until it has its handlers, any of these would kill the new master.
    signal.pthread_sigmask(signal.SIG_BLOCK, master.SIGNALS)
    while not master.SIG_QUEUE.empty():
        if (unhandled := master.SIG_QUEUE.get()) in master.SIGNALS:
            signal.raise_signal(unhandled)
    kept = {"listeners": [each.fileno() for each in master.LISTENERS], "workers": list(master.WORKERS)}
    environment = first_environment(master) | {VARIABLE: json.dumps(kept | {"systemd": master.systemd})}
    os.chdir(master.START_CTX["cwd"])
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


def receive(master: Arbiter) -> None:
    if kept := json.loads(os.environ.pop(VARIABLE, "{}")):
        master.systemd = kept["systemd"]
        master.LISTENERS = create_sockets(master.cfg, master.log, kept["listeners"])
        for pid in kept["workers"]:
            master.WORKERS[pid] = OldWorker(pid, WorkerTmp(master.cfg))
            master.WORKERS[pid].tmp.notify()  # From now, it has Gunicorn's `timeout` to finish.
        master.reap_workers()  # Any that died while the code was loading.


def first_environment(master: Arbiter) -> dict[str, str]:
    """Without what `.env` added, so that the file is read again."""
    return {name: value for name, value in master.cfg.env_orig.items() if name != VARIABLE}
