"""Bring a whole stack up and down."""

import contextlib
import fcntl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import application, ports, servers
from .errors import DevError
from .program import Program
from .stack import Stack, public_port
from .supervisor import Supervisor


def programs(stack: Stack) -> dict[str, Program]:
    return {program.name: program for program in (*servers.programs(stack), *application.programs(stack))}


def up(stack: Stack, settings: dict[str, str]) -> None:
    """Start the servers, prepare the database, then start the shop. A failure leaves nothing running."""
    with _only_one_start(stack):
        port = public_port(settings)
        stack.settings = settings
        stack.forget_taken_ports()
        stack.ports["nginx"] = port
        backing, own = servers.programs(stack), application.programs(stack)
        _manage(stack, "check", failure="the settings were refused")
        supervisor = Supervisor(stack)
        try:
            supervisor.boot(backing, own)
            _say("Starting PostgreSQL, Redis, S3 and mail")
            supervisor.start(backing)
            _say("Preparing the database")
            _manage(stack, "prepare", failure="the database could not be prepared")
            _say("Starting the shop")
            supervisor.start(own)
        except BaseException:
            down(stack)
            raise


def down(stack: Stack) -> None:
    supervisor = Supervisor(stack)
    if supervisor.is_running():
        known = supervisor.processes()
        own = [program.name for program in application.programs(stack) if program.name in known]
        supervisor.shut_down([name for name in own if name == "nginx"], own)


@contextlib.contextmanager
def temporary_stack(settings: dict[str, str] | None = None) -> Iterator[Stack]:
    """The whole shop on a free port, with data that is thrown away afterwards."""
    with _temporary() as stack:
        up(stack, {**(settings or {}), "PORT": str(ports.free_port())})
        yield stack


@contextlib.contextmanager
def temporary_servers(settings: dict[str, str] | None = None) -> Iterator[Stack]:
    """PostgreSQL, Redis, S3 and mail alone, with data that is thrown away afterwards."""
    with _temporary() as stack:
        stack.settings = settings or {}
        backing = servers.programs(stack)
        Supervisor(stack).boot(backing)
        Supervisor(stack).start(backing)
        yield stack


@contextlib.contextmanager
def _temporary() -> Iterator[Stack]:
    with tempfile.TemporaryDirectory(prefix="doorbuster-") as folder:
        Path(folder).chmod(0o711)  # PostgreSQL may run as another user.
        stack = Stack(Path(folder))
        try:
            yield stack
        finally:
            down(stack)


@contextlib.contextmanager
def _only_one_start(stack: Stack) -> Iterator[None]:
    try:
        stack.data.mkdir(parents=True, exist_ok=True)
        lock = (stack.data / "start.lock").open("w")
    except OSError as error:
        raise DevError(f"DATA_DIR must be a folder that you can write to: {error}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DevError(f"another ./dev up is starting the stack in {stack.data}.") from None
        yield


def _manage(stack: Stack, command: str, *, failure: str) -> None:
    environment = application.environment(stack)
    result = subprocess.run([*application.MANAGE, command], env=environment, capture_output=True, text=True)
    if result.returncode:
        raise DevError(f"{failure}:\n{result.stderr.strip()}")


def _say(step: str) -> None:
    print(f"{step} …", file=sys.stderr, flush=True)
