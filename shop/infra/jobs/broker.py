"""How workers and beats wait for a broker that is away."""

import logging
from typing import Any

from celery.worker import consumer
from celery.worker.state import maybe_shutdown

from . import alive

logger = logging.getLogger(__name__)


def wait_for_broker(connection: Any) -> Any:
    """Try every second. Celery's own pauses grow to 30 s, and it would be that late in coming back."""

    def report(error: Exception, pause: float) -> None:
        logger.error("broker_away", extra={"error": error})

    def meanwhile() -> None:
        alive.signal_life()  # A restart would not bring the broker back.
        maybe_shutdown()

    return connection.ensure_connection(report, interval_start=1, interval_max=1, callback=meanwhile)


class Consumer(consumer.Consumer):  # type: ignore[misc]
    """A worker's main loop."""

    def start(self) -> None:
        alive.signal_life()
        self.timer.call_repeatedly(alive.EVERY, alive.signal_life)
        super().start()

    def ensure_connected(self, conn: Any) -> Any:
        return wait_for_broker(conn)
