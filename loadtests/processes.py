"""Start, stop and hurt the programs of a local stack, each with everything that it has forked."""

import contextlib
import signal
from collections.abc import Iterable, Iterator

import psutil

from deploy.local import lifecycle
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor


def family(stack: Stack, *names: str) -> list[psutil.Process]:
    programs = Supervisor(stack).processes()
    parents = [psutil.Process(pid) for name in names if (pid := programs[name]["pid"])]
    return [*parents, *(child for parent in parents for child in parent.children(recursive=True))]


def send(processes: Iterable[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextlib.contextmanager
def frozen(stack: Stack, *names: str) -> Iterator[None]:
    try:
        _freeze(stack, *names)
        yield
    finally:
        send(family(stack, *names), signal.SIGCONT)


def crash(stack: Stack, *names: str) -> None:
    """Kill them with no time to tell anyone, and keep the supervisor from bringing them back."""
    victims, supervisor = _freeze(stack, *names), Supervisor(stack)
    for name in names:
        supervisor._rpc.stopProcess(name, False)
    send(victims, signal.SIGKILL)
    supervisor.stop(names)


def stop(stack: Stack, *names: str) -> None:
    Supervisor(stack).stop(names)


def start(stack: Stack, *names: str, **settings: str) -> None:
    """The settings are for this start alone."""
    programs = lifecycle.programs(stack)
    for name in names:
        programs[name].environment |= settings
    Supervisor(stack).start(programs[name] for name in names)


def restart(stack: Stack, *names: str, **settings: str) -> None:
    stop(stack, *names)
    start(stack, *names, **settings)


def _freeze(stack: Stack, *names: str) -> list[psutil.Process]:
    send(family(stack, *names), signal.SIGSTOP)
    send(everyone := family(stack, *names), signal.SIGSTOP)  # Again, for any that was forked meanwhile.
    return everyone
