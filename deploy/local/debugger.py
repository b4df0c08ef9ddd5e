"""`breakpoint()` in watch mode, where a process has no terminal. `python -m deploy.local.debugger` lends it one."""

import contextlib
import os
import pdb
import select
import socket
import sys
import tempfile
import time
from pathlib import Path
from types import FrameType
from typing import Any, TextIO

LINK = "DEV_DEBUGGER"  # Names the path of a link to the terminal's socket, whose own path must be short.


class Debugger(pdb.Pdb):
    """It keeps the terminal while it steps, and gives it up when the program goes on."""

    def __init__(self) -> None:
        super().__init__(stdout=sys.stderr, nosigint=True)
        self._terminal: TextIO | None = None
        self._goes_on = False

    def interaction(self, frame: FrameType | None, traceback: Any) -> None:
        if not self._terminal:
            self._terminal = self.stdin = self.stdout = _wait_for_terminal(frame)
        self._goes_on = False
        try:
            super().interaction(frame, traceback)
        except ConnectionError:
            self.do_EOF("")
        if self._goes_on:
            with contextlib.suppress(OSError):
                self._terminal.close()
            self._terminal, self.stdout = None, sys.stderr

    def set_continue(self) -> None:
        self._goes_on = True
        super().set_continue()

    def set_quit(self) -> None:
        self._goes_on = True
        super().set_quit()

    def do_EOF(self, arg: str) -> bool:
        """The terminal has gone, which need not fail the request."""
        self.clear_all_breaks()
        self.set_continue()
        return True


def pause(*args: Any, **kwargs: Any) -> None:
    """For PYTHONBREAKPOINT."""
    Debugger().set_trace(sys._getframe(1))


def attach(link: Path) -> int:
    """Serve one pause after another, until Ctrl-C or Ctrl-D."""
    with tempfile.TemporaryDirectory() as private, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path := f"{private}/socket")
        listener.listen()
        link.unlink(missing_ok=True)
        link.symlink_to(path)
        with contextlib.suppress(KeyboardInterrupt, EOFError):
            while True:
                print("Waiting for a breakpoint(). Ctrl-C leaves.", flush=True)
                with listener.accept()[0] as paused, contextlib.suppress(ConnectionError):
                    _converse(paused)
    return 0


def _converse(paused: socket.socket) -> None:
    while ready := select.select([paused, sys.stdin], [], [])[0]:
        if paused in ready:
            if not (said := paused.recv(65536)):
                return
            sys.stdout.buffer.write(said)
            sys.stdout.flush()
        else:
            paused.sendall(typed := os.read(sys.stdin.fileno(), 65536))
            if not typed:
                raise EOFError


def _wait_for_terminal(frame: FrameType | None) -> TextIO:
    place = f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else "a breakpoint"
    print(f"Paused at {place}. Run ./dev debug, or save a file to start afresh.", file=sys.stderr, flush=True)
    while True:
        with socket.socket(socket.AF_UNIX) as terminal, contextlib.suppress(OSError):
            terminal.connect(str(_link().readlink()))
            return terminal.makefile("rw")  # It keeps the socket open.
        time.sleep(0.2)


def _link() -> Path:
    return Path(os.environ.get(LINK) or Path.home() / ".debugger")  # A container has a home of its own.


if __name__ == "__main__":
    attach(_link())
