"""Ctrl-C, `kill` and a closed terminal all end `./dev` in the same way: with its clean-up."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from types import FrameType

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def listen() -> None:
    for number in SIGNALS:
        if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # Or nohup would not work.
            signal.signal(number, _interrupt_once)


@contextlib.contextmanager
def held_back() -> Iterator[None]:
    """For a step that would leave processes behind if it were cut short. A signal takes effect after it."""
    caught: list[int] = []
    numbers = SIGNALS if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda which, _: caught.append(which)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def wait_for(child: subprocess.Popen[bytes]) -> int:
    """Its exit status. An interrupt reaches it too, and it gets the time to stop what it started."""
    try:
        return child.wait()
    except KeyboardInterrupt as interrupt:
        if not _came_from_the_terminal(interrupt):
            child.send_signal(signal.SIGINT)
        return child.wait()


def _came_from_the_terminal(interrupt: KeyboardInterrupt) -> bool:
    """If so, our children have had it too."""
    try:
        with Path("/dev/tty").open("rb") as terminal:
            return interrupt.args == (signal.SIGINT,) and os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _interrupt_once(number: int, frame: FrameType | None) -> None:
    """A second Ctrl-C must not cut the clean-up short."""
    for each in SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt(number)
