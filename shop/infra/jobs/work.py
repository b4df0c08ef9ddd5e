"""What a run and an outbox message share: a row that one worker at a time may hold, for a lease."""

import contextlib
import logging
import os
import socket
import threading
import traceback
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import Error, connection, models
from django.db.models.functions import Now

logger = logging.getLogger(__name__)

LONGEST_BACKOFF = 600
WORKER_LOST = "The worker died or froze, and its lease ran out."
DELETE_BATCH = 1000


class State(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


OPEN = models.Q(finished_at__isnull=True)


class Work(models.Model):
    """Every time here is the database's, so the clocks of beats and workers do not matter."""

    state = models.CharField(choices=State, default=State.WAITING)
    # When a worker may next take it: its first time, the end of a backoff, or the end of a lease.
    due_at = models.DateTimeField(db_default=Now())
    attempts = models.PositiveIntegerField(default=0)
    worker = models.CharField(blank=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField("last error", blank=True)

    class Meta:
        abstract = True

    def claim(self, **changes: Any) -> bool:
        """Begin the next attempt, unless another worker has done so since this row was read."""
        if self.state == State.RUNNING:
            changes["error"] = WORKER_LOST
        changes |= {"state": State.RUNNING, "attempts": self.attempts + 1, "worker": _this_worker()}
        won = self.unchanged().filter(due_at__lte=Now()).update(started_at=Now(), due_at=_lease_end(), **changes)
        if won:
            for name, value in changes.items():
                setattr(self, name, value)
        return bool(won)

    def renew(self) -> bool:
        return bool(self.unchanged().update(due_at=_lease_end()))

    def retry_later(self, error: str) -> None:
        backoff = timedelta(seconds=min(2**self.attempts, LONGEST_BACKOFF))
        self.unchanged().update(state=State.WAITING, due_at=Now() + backoff, error=error)

    def unchanged(self) -> models.QuerySet[Self]:
        """This row, unless it has moved on. Attempts only go up, which shuts out a worker that wakes too late."""
        return type(self)._default_manager.filter(pk=self.pk, state=self.state, attempts=self.attempts)


def describe(error: BaseException) -> str:
    """The end of a traceback, as text that PostgreSQL accepts."""
    text = "".join(traceback.format_exception(error))[-10_000:]
    return text.replace("\0", r"\0").encode(errors="backslashreplace").decode()


def _lease_end() -> models.Expression:
    return Now() + timedelta(seconds=settings.JOB_LEASE)


def _this_worker() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


@contextlib.contextmanager
def keep_lease(work: Work) -> Iterator[None]:
    """Renew the lease for as long as this worker lives."""
    ended = threading.Event()
    threading.Thread(target=_renew_until, args=(ended, work), name="lease", daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _renew_until(ended: threading.Event, work: Work) -> None:
    while not ended.wait(settings.JOB_LEASE / 4):
        try:
            if not work.renew():
                return
        except Error as error:
            logger.warning("lease_not_renewed", extra={"work": str(work), "error": error})
        finally:
            connection.close()


def retention_start() -> models.Expression:
    return Now() - timedelta(days=settings.JOB_RETENTION_DAYS)


def delete_in_batches(rows: models.QuerySet) -> None:
    """Without holding many locks or meeting the statement timeout."""
    while rows.filter(pk__in=rows.values("pk")[:DELETE_BATCH]).delete()[0]:
        pass
