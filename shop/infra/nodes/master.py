"""Gunicorn's master, with a drain before it stops and a reload that loads new code."""

import contextlib
import math
import select
import signal
import socket
import subprocess
import time

from django.conf import settings
from gunicorn.arbiter import Arbiter

from . import draining, handover, trial


class Master(Arbiter):  # type: ignore[misc]
    _stop_at = math.inf
    _trial: subprocess.Popen[bytes] | None = None

    @classmethod
    def take_over(cls, arbiter: Arbiter) -> None:
        """For the `on_starting` hook. Gunicorn has no setting for its master's class."""
        arbiter.__class__ = cls
        handover.receive(arbiter)

    def init_signals(self) -> None:
        super().init_signals()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, self.SIGNALS)  # A reload holds them back until now.

    def handle_term(self) -> None:
        """Serve on until load balancers have seen readiness fail. A second SIGTERM ends the wait."""
        self._stop_at = 0 if draining.has_begun() else time.monotonic() + settings.DRAIN_SECONDS
        draining.begin()
        self._end_trial()

    def handle_hup(self) -> None:
        """Gunicorn's own would fork the code that this process loaded at its start."""
        if not draining.has_begun():
            self._end_trial()
            self._trial = trial.start(self)

    def wait_for_signals(self, timeout: float = 1.0) -> list[int]:
        """Each round of the main loop begins here."""
        if (left := self._stop_at - time.monotonic()) <= 0:
            self._refuse_connections()
            raise StopIteration
        if self._trial and self._trial.poll() is not None:
            passed, self._trial = trial.passed(self._trial), None
            if passed:
                self.log.info("reloading")
                handover.start_afresh(self)
            self.log.error("reload_refused: the new code failed its trial, so the old code serves on")
        signals: list[int] = super().wait_for_signals(min(timeout, left))
        return signals

    def manage_workers(self) -> None:
        if self.WORKERS and not self.worker_age:  # All are from before a reload, and go once there are too many.
            for _ in range(self.num_workers):
                self.spawn_worker()
        super().manage_workers()

    def stop(self, graceful: bool = True) -> None:
        self._end_trial()
        super().stop(graceful)

    def _end_trial(self) -> None:
        if self._trial:
            self._trial.kill()
            self._trial.communicate()
            self._trial = None

    def _refuse_connections(self) -> None:
        """Stop listening at a moment when no connection waits to be accepted.

        One that waited would be reset, and a proxy cannot tell that its POST was never read. A refusal it can pass on.
        """
        if self.systemd or not getattr(self.worker_class, "outlives_its_listeners", False):
            return
        for listener in self.LISTENERS:
            waiting, give_up_at = select.poll(), time.monotonic() + 2
            waiting.register(listener.fileno(), select.POLLIN)
            with contextlib.suppress(OSError):  # Only Linux can shut a listener down.
                while time.monotonic() < give_up_at and waiting.poll(0):
                    time.sleep(0.001)
                listener.shutdown(socket.SHUT_RD)
