"""Stop a Gunicorn node with no failed request. See docs/operating.md."""

import contextlib
import errno
import mmap
import signal
import socket
import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

from .sockets import has_input

ACCEPTED_AT_ONCE = 8  # Few enough to leave the other workers their share.

# The master imports this before it forks, so its workers all see the same byte.
_flag = mmap.mmap(-1, 1)


def has_begun() -> bool:
    return bool(_flag[0])


def drain_before_stopping(seconds: float, *, listeners: list[Any]) -> None:
    """For the `when_ready` hook. SIGTERM fails readiness at once, and reaches Gunicorn later or when it is repeated."""
    gunicorns_own: Any = signal.getsignal(signal.SIGTERM)

    def begin(*_: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0.001 if has_begun() else max(seconds, 0.001))
        _flag[0] = 1

    def end(*_: object) -> None:
        for listener in listeners:
            _stop_listening(listener)
        gunicorns_own(signal.SIGTERM, None)

    signal.signal(signal.SIGTERM, begin)
    signal.signal(signal.SIGALRM, end)


def _stop_listening(listener: Any) -> None:
    """Gunicorn stops accepting seconds before it closes the port, and resets whoever has connected meanwhile.

    NGINX cannot tell that such a POST was never read. A refusal it can take to another node.
    """
    give_up_at = time.monotonic() + 2
    with contextlib.suppress(OSError, AttributeError):  # Only Linux can do it, and Gunicorn may have closed it.
        while has_input(listener.fileno()) and time.monotonic() < give_up_at:
            time.sleep(0.001)
        listener.shutdown(socket.SHUT_RD)


class Worker(ThreadWorker):  # type: ignore[misc]
    """`gthread`, with the changes that no setting or hook can make."""

    def accept(self, listener: Any) -> None:
        """Gunicorn takes one in each turn of its loop. As a flood begins, other lanes wait behind its connections."""
        try:
            for _ in range(ACCEPTED_AT_ONCE):
                before = self.nr_conns
                super().accept(listener)
                if self.nr_conns == before:
                    break
        except OSError as error:
            if error.errno != errno.EINVAL:  # The port has stopped listening, which Gunicorn would take for a crash.
                raise
            self.alive = False

    def notify(self) -> None:
        """Gunicorn calls this twice for each request, and the master needs it once in `timeout` seconds."""
        if (now := time.monotonic()) > self._notified_at + 0.5:
            self._notified_at = now
            super().notify()

    _notified_at = 0.0
