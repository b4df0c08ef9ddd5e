"""Bring a whole stack up and down."""

import contextlib
import fcntl
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import application, interrupts, ports, servers
from .errors import DevError
from .program import Program
from .stack import Stack, public_port
from .supervisor import Supervisor


def programs(stack: Stack) -> dict[str, Program]:
    return {program.name: program for program in (*servers.programs(stack), *application.programs(stack))}


def up(stack: Stack, settings: dict[str, str]) -> None:
    """Start the servers, prepare the database, then start the shop. A failure leaves nothing running."""
    with _only_one_start(stack):
        supervisor = Supervisor(stack)
        supervisor.end_leftovers()
        port = public_port(settings)
        stack.settings = settings
        stack.forget_taken_ports()
        stack.ports["nginx"] = port
        backing, own = servers.programs(stack), application.programs(stack)
        check_settings(stack)
        try:
            supervisor.boot(backing, own)
            _say("Starting PostgreSQL, Redis, S3 and mail")
            supervisor.start(backing)
            application.lend_settings(stack)
            _say("Preparing the database")
            _manage(stack, "prepare", failure="the database could not be prepared")
            _say("Starting the shop")
            supervisor.start(own)
        except BaseException:
            down(stack)
            raise


def resume(stack: Stack) -> None:
    """Start whatever has been stopped in a stack that is running."""
    with _only_one_start(stack):
        Supervisor(stack).start(programs(stack).values())


def check_settings(stack: Stack) -> None:
    _manage(stack, "check", failure="the settings were refused")


@interrupts.held_back()
def down(stack: Stack) -> None:
    supervisor = Supervisor(stack)
    if supervisor.is_running():
        known = supervisor.processes()
        own = [program.name for program in application.programs(stack) if program.name in known]
        # NGINX waits for open sockets, which the live nodes close.
        first = [name for name in own if name in ("nginx", *application.LIVE_NODES)]
        supervisor.shut_down(first, own, undrained=(*application.WEB_NODES, *application.LIVE_NODES))
    supervisor.end_leftovers()


@interrupts.held_back()
def erase(stack: Stack) -> None:
    """Only what a stack makes, since DATA_DIR may hold other things too."""
    with _only_one_start(stack):
        down(stack)
        for name in {"run", "logs", *stack.ports}:  # A server's folder has the name of its port.
            if (stack.data / name).is_dir():
                shutil.rmtree(stack.data / name)
        (stack.data / "stack.json").unlink()


@contextlib.contextmanager
def temporary_stack(settings: dict[str, str] | None = None) -> Iterator[Stack]:
    """The whole shop on a free port, with data that is thrown away afterwards. Its nodes drain only if asked to."""
    with temporary() as stack:
        up(stack, {"DRAIN_SECONDS": "0", **(settings or {}), "PORT": str(ports.free_port())})
        yield stack


@contextlib.contextmanager
def temporary_servers(settings: dict[str, str] | None = None) -> Iterator[Stack]:
    """PostgreSQL, Redis, S3 and mail alone, with data that is thrown away afterwards."""
    with temporary() as stack:
        stack.settings = settings or {}
        backing = servers.programs(stack)
        Supervisor(stack).boot(backing)
        Supervisor(stack).start(backing)
        yield stack


@contextlib.contextmanager
def watching_temporary_stacks() -> Iterator[dict[str, str]]:
    """Yields variables for a child process. However that ends, its temporary stacks end here."""
    prefix = f"{temporary_prefix()}{secrets.token_hex(3)}-"
    try:
        yield {"DEV_TEMPORARY_PREFIX": prefix}
    finally:
        with interrupts.held_back():
            for folder in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
                down(Stack.at(folder))
                shutil.rmtree(folder, ignore_errors=True)


def temporary_prefix() -> str:
    return os.environ.get("DEV_TEMPORARY_PREFIX", "doorbuster-")


@contextlib.contextmanager
def temporary() -> Iterator[Stack]:
    """A stack with nothing started yet."""
    with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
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
            raise DevError(f"another command is starting or erasing the stack in {stack.data}.") from None
        yield


def _manage(stack: Stack, command: str, *, failure: str) -> None:
    environment = application.environment(stack)
    result = subprocess.run([*application.MANAGE, command], env=environment, capture_output=True, text=True)
    if result.returncode:
        raise DevError(f"{failure}:\n{result.stderr.strip()}")


def _say(step: str) -> None:
    print(f"{step} …", file=sys.stderr, flush=True)
