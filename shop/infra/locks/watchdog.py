"""The one thread of a process that renews its locks, and cleans up after calls that failed."""

import logging
import math
import threading
import time

from redis import Redis

from shop.infra.redis.deadlines import time_limit

from . import store
from .errors import LockUnavailable
from .grant import Grant

logger = logging.getLogger(__name__)


class Watchdog:
    def __init__(self) -> None:
        self._grants: set[Grant] = set()
        self._changed = threading.Condition()
        self._wakes_at = math.inf
        self._thread: threading.Thread | None = None

    def watch(self, grant: Grant) -> None:
        if grant.due == math.inf:
            return
        with self._changed:
            self._grants.add(grant)
            if not self._thread:
                thread = threading.Thread(target=self._run, name="lock-watchdog", daemon=True)
                thread.start()
                self._thread = thread
            if grant.due < self._wakes_at:  # Seldom, so that taking a lock does not cost a switch of threads.
                self._wakes_at = grant.due
                self._changed.notify()

    def forget(self, grant: Grant) -> None:
        with self._changed:
            self._grants.discard(grant)

    def abandon(self, grant: Grant) -> None:
        grant.abandon()
        self.watch(grant)

    def _run(self) -> None:
        while True:
            due, limit = self._wait_for_work()
            failed: list[Redis | None] = []
            for grant in due:
                try:
                    with time_limit(limit):
                        self._tend(grant, failed)
                    grant.notice_loss()
                except Exception:  # Every other lock depends on this thread living on.
                    logger.exception("lock_watchdog_error name=%r", grant.name)
                    grant.postpone()

    def _wait_for_work(self) -> tuple[list[Grant], float]:
        """The grants that are due, and how long a call may take without endangering the shortest lease."""
        with self._changed:
            self._grants = {grant for grant in self._grants if grant.due < math.inf}
            self._wakes_at = min((grant.due for grant in self._grants), default=math.inf)
            while (now := time.monotonic()) < self._wakes_at:
                self._changed.wait(min(self._wakes_at - now, threading.TIMEOUT_MAX))
            due = sorted((grant for grant in self._grants if grant.due <= now), key=lambda grant: grant.due)
            return due, min((grant.terms.lease / 3 for grant in self._grants), default=0)

    def _tend(self, grant: Grant, failed: list[Redis | None]) -> None:
        """A server that fails is left alone for the round, so that it cannot starve the locks on other shards."""
        server = None
        try:
            server = store.server(grant.name)
            if any(server is each for each in failed):
                grant.postpone()
            else:
                grant.tend()
        except LockUnavailable as error:
            if not any(server is each for each in failed):
                logger.warning("lock_upkeep_failed name=%r error=%r", grant.name, str(error))
                failed.append(server)
            grant.postpone()
