"""`./dev reload`."""

import signal
import time

import psutil

from . import lifecycle
from .application import CELERY, LIVE_NODES, WEB_NODES
from .commands import running_stack
from .errors import DevError
from .places import COMMAND
from .stack import Stack
from .supervisor import Supervisor

NODES = (*WEB_NODES, *LIVE_NODES)
LONGEST_SECONDS = 300


def reload(*, names: list[str]) -> int:
    """Nodes go first, so that code which fails their trial never reaches Celery, which is simply restarted."""
    stack = running_stack()
    if stack.watching:
        raise DevError("it was started with --watch, and so reloads by itself when you save a file.")
    supervisor, known = Supervisor(stack), (*NODES, *CELERY)
    running = [name for name, process in supervisor.processes().items() if process["statename"] == "RUNNING"]
    for name in names:
        if name not in known:
            raise DevError(f"{name!r} cannot be reloaded. Choose from: {', '.join(known)}.")
        if name not in running:
            raise DevError(f"{name} is not running. Start it with {COMMAND} start {name}")
    chosen = [name for name in known if name in (names or running)]
    for name in chosen:
        if name in NODES:
            reload_node(stack, name)
    celery, programs = [name for name in chosen if name in CELERY], lifecycle.programs(stack)
    supervisor.stop(celery)
    supervisor.start(programs[name] for name in celery)
    return 0


def reload_node(stack: Stack, name: str) -> None:
    """Returns once the last of the old workers has gone."""
    supervisor = Supervisor(stack)
    master, log = psutil.Process(supervisor.processes()[name]["pid"]), supervisor.log(name)
    old, written, deadline = master.children(), log.stat().st_size, time.monotonic() + LONGEST_SECONDS
    master.send_signal(signal.SIGHUP)
    while any(worker.is_running() for worker in old) or not master.is_running():
        with log.open(errors="replace") as file:
            file.seek(written)
            news = file.read()
        if "reload_refused" in news or not master.is_running() or time.monotonic() > deadline:
            last_words = "\n".join(news.splitlines()[-8:])
            raise DevError(f"{name} was not reloaded. The end of {log}:\n{last_words}")
        time.sleep(0.1)
