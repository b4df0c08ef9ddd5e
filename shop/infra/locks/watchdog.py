"""The one thread of a process that renews its locks, and cleans up after calls that failed."""

import contextlib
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
        self._failing: set[Redis | None] = set()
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
            try:
                # On a Cluster, a shard that is not answering must not starve the locks on the others.
                shards = _by_server(due, limit)
                for server in sorted(shards, key=lambda server: server in self._failing):
                    self._tend(server, shards[server], limit)
                for grant in due:
                    grant.notice_loss()
            except Exception:  # Every lock depends on this thread living on.
                logger.exception("lock_watchdog_error")
                for grant in due:
                    grant.postpone()

    def _wait_for_work(self) -> tuple[list[Grant], float]:
        """The grants that are due, and how long a call may take without endangering the shortest lease."""
        with self._changed:
            self._grants = {grant for grant in self._grants if grant.due < math.inf}
            self._wakes_at = min((grant.due for grant in self._grants), default=math.inf)
            while (now := time.monotonic()) < self._wakes_at:
                self._changed.wait(min(self._wakes_at - now, threading.TIMEOUT_MAX))
            due = sorted((grant for grant in self._grants if grant.due <= now), key=lambda grant: grant.due)
            shortest = min((grant.terms.lease for grant in self._grants if grant.terms.renewed), default=math.inf)
            return due, shortest / 4

    def _tend(self, server: Redis | None, grants: list[Grant], limit: float) -> None:
        for done, grant in enumerate(grants):
            try:
                with time_limit(limit):
                    grant.tend()
            except LockUnavailable as error:
                if server not in self._failing:
                    logger.warning("lock_upkeep_failed", extra={"lock": grant.name, "error": error})
                self._failing.add(server)
                for each in (*grants[done + 1 :], grant):  # Last, in case the fault is this lock's alone.
                    each.postpone()
                return
        self._failing.discard(server)


def _by_server(grants: list[Grant], limit: float) -> dict[Redis | None, list[Grant]]:
    shards: dict[Redis | None, list[Grant]] = {}
    with contextlib.suppress(LockUnavailable), time_limit(limit):
        for grant in grants:
            shards.setdefault(store.server(grant.name), []).append(grant)
        return shards
    return {None: grants}  # The Cluster's layout is not known.
