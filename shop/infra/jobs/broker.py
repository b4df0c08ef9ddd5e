"""What workers and beats add to Celery: they give signs of life, and are back a second after the broker is."""

import logging
from typing import Any

from celery import beat, bootsteps
from celery.worker import consumer
from celery.worker.state import maybe_shutdown

from . import alive

logger = logging.getLogger(__name__)

MOST_WAITING = 2


def wait_for_broker(connection: Any) -> Any:
    """Try every second. Celery's own pauses grow to 30 s, and it would be that late in coming back."""

    def report(error: Exception, pause: float) -> None:
        logger.error("broker_away", extra={"error": error})

    def meanwhile() -> None:
        alive.signal_life()  # A restart would not bring the broker back.
        maybe_shutdown()

    return connection.ensure_connection(report, interval_start=1, interval_max=1, callback=meanwhile)


class SignalLife(bootsteps.StartStopStep):  # type: ignore[misc]
    """A worker's timer runs in its main loop, so the signs stop if that is stuck."""

    requires = {"celery.worker.components:Timer"}

    def start(self, worker: Any) -> None:
        alive.signal_life()
        worker.timer.call_repeatedly(alive.EVERY, alive.signal_life)


class Consumer(consumer.Consumer):  # type: ignore[misc]
    """No setting shortens a worker's pauses between tries, and no timer or signal runs during them."""

    def ensure_connected(self, conn: Any) -> Any:
        return wait_for_broker(conn)


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    """Sends no pulse while others wait unread, or they would fill Redis. Only workers enforce an expiry."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        alive.signal_life()
        wait_for_broker(self.connection)
        pause: float = super().tick(*args, **kwargs)
        return min(pause, alive.EVERY)

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        if entry.task != "jobs.pulse" or self._has_room(entry.options["queue"]):
            super().apply_entry(entry, producer)
        else:
            self.close()  # The next tick connects afresh, to the new primary if there was a failover.

    def apply_async(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().apply_async(*args, **kwargs)
        except beat.SchedulingError:
            self.close()  # Or the next would go to a channel that kombu has closed in retrying.
            raise

    def _has_room(self, queue: str) -> bool:
        try:
            return bool(self.connection.default_channel.queue_declare(queue).message_count < MOST_WAITING)
        except self.connection.connection_errors + self.connection.channel_errors as error:
            logger.warning("pulse_not_sent", extra={"error": error})
            return False
