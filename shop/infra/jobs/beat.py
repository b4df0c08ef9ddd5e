"""Celery's plain scheduler, except that it sends no pulse while others wait unread."""

import logging
from typing import Any

from celery import beat

from . import alive
from .broker import wait_for_broker

logger = logging.getLogger(__name__)

MOST_WAITING = 2


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    """Otherwise stopped workers would let pulses fill Redis. An expiry would not help: only workers enforce it."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        alive.signal_life()
        pause: float = super().tick(*args, **kwargs)
        return min(pause, alive.EVERY)

    def _ensure_connected(self) -> Any:
        return wait_for_broker(self.connection)

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        if entry.task != "jobs.pulse" or self._has_room(entry.options["queue"]):
            super().apply_entry(entry, producer)

    def _has_room(self, queue: str) -> bool:
        try:
            return bool(self.connection.default_channel.queue_declare(queue).message_count < MOST_WAITING)
        except self.connection.connection_errors + self.connection.channel_errors as error:
            logger.warning("pulse_not_sent", extra={"error": error})
            self.close()  # The next tick connects afresh, to the new primary if there was a failover.
            return False
