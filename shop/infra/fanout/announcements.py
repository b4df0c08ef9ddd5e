"""Word that a topic has changed. It carries only the topic's name, so it may come twice, late or never."""

import logging
import threading
from collections.abc import Callable

from redis import RedisError

from shop.infra.redis import state_redis

log = logging.getLogger(__name__)

CHANNEL = "fanout"
PING_AFTER = 2  # Seconds of silence. A server that vanished does not close its connections.
RETRY_AFTER = 1
GATHER_SECONDS = 0.02  # Waking for each of many announcements costs more than reading them.


def announce(topic: str) -> None:
    """A Lua script can do the same with no round trip of its own: `PUBLISH` the topic on `CHANNEL`."""
    state_redis().publish(CHANNEL, topic)


class Listener(threading.Thread):
    """A process's one subscription. It is a thread so that it can use the same Redis clients as everything else."""

    def __init__(self, heard: Callable[[str], object]) -> None:
        super().__init__(name="fanout", daemon=True)
        self._heard = heard
        self._stopping = threading.Event()
        # Set while anything is followed. Otherwise every order would wake this thread for nothing.
        self.wanted = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        self.wanted.set()

    def run(self) -> None:
        while self.wanted.wait() and not self._stopping.is_set():
            try:
                self._listen()
            except RedisError as error:
                log.warning("fanout_subscription_lost", extra={"error": error})
                self._stopping.wait(RETRY_AFTER)

    def _listen(self) -> None:
        with state_redis().pubsub() as subscription:
            subscription.subscribe(CHANNEL)
            pinged = False
            while True:
                if (message := subscription.get_message(timeout=0)) is None:
                    self._stopping.wait(GATHER_SECONDS)
                    message = subscription.get_message(timeout=PING_AFTER)
                if self._stopping.is_set() or not self.wanted.is_set():
                    return
                if message is None:
                    if pinged:
                        raise RedisError("No answer to a ping.")
                    subscription.ping()
                elif message["type"] == "message":
                    self._heard(message["data"].decode(errors="replace"))
                pinged = message is None
