"""`./dev reload`."""

import subprocess

from . import application, lifecycle
from .application import CELERY, LIVE_NODES, WEB_NODES
from .commands import running_stack
from .errors import DevError
from .places import COMMAND
from .stack import Stack
from .supervisor import Supervisor

LOAD_EVERYTHING = "import config.wsgi, config.celery; config.celery.app.loader.import_default_modules()"


def reload(*, names: list[str]) -> int:
    """Replace one web node and one live node at a time, while NGINX uses the others."""
    stack = running_stack()
    if stack.watching:
        raise DevError("it was started with --watch, and so reloads by itself when you save a file.")
    supervisor, known = Supervisor(stack), (*WEB_NODES, *LIVE_NODES, *CELERY)
    running = [name for name, process in supervisor.processes().items() if process["statename"] == "RUNNING"]
    for name in names:
        if name not in known:
            raise DevError(f"{name!r} cannot be reloaded. Choose from: {', '.join(known)}.")
        if name not in running:
            raise DevError(f"{name} is not running. Start it with {COMMAND} start {name}")
    _try_the_code(stack)
    programs = lifecycle.programs(stack)
    for group in (*zip(WEB_NODES, LIVE_NODES, strict=True), CELERY):
        chosen = [name for name in group if name in (names or running)]
        supervisor.stop(chosen)
        supervisor.start(programs[name] for name in chosen)
    return 0


def _try_the_code(stack: Stack) -> None:
    for arguments in (["migrate", "--check", "--plan"], ["shell", "--no-imports", "--command", LOAD_EVERYTHING]):
        command = [*application.MANAGE, *arguments]
        result = subprocess.run(command, env=application.environment(stack), capture_output=True, text=True)
        if result.returncode:
            last_words = "\n".join((result.stderr or result.stdout).splitlines()[-8:])
            raise DevError(f"nothing was reloaded: the code does not load, or you must migrate first.\n{last_words}")
