"""The one subscription of a process, on which its waiters hear that a lock is now theirs.

It has no thread, which would add a switch to every hand-over. One of the waiters reads it on behalf of all.
"""

import contextlib
import itertools
import logging
import random
import threading
import time
from collections.abc import Iterator
from queue import Empty, SimpleQueue

from django.conf import settings
from redis import Connection, Redis

from shop.infra.redis.clients import REDIS_ERRORS, client_for, server_for
from shop.infra.redis.deadlines import time_limit

logger = logging.getLogger(__name__)

PING_AFTER = 2  # Seconds of silence. A server that vanished does not close its connections.

# What an inbox may get besides a token, which is never below 1.
NO_NEWS, READ_NOW = 0, -1


class Subscription:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        # Whether a script can take "nobody heard" for "the process has died". A Cluster counts one node's listeners.
        self.counted = False
        self._inboxes: dict[int, SimpleQueue[int]] = {}
        self._tickets = itertools.count()
        self._reading = threading.Lock()
        self._connection: Connection | None = None
        self._heard_at = 0.0

    def join(self) -> int:
        """A ticket for one request's news. What comes for it after `leave` is dropped."""
        self._inboxes[ticket := next(self._tickets)] = SimpleQueue()
        return ticket

    def leave(self, ticket: int) -> None:
        del self._inboxes[ticket]
        if not self._reading.locked() and (others := list(self._inboxes.values())):
            others[0].put(READ_NOW)

    def receive(self, ticket: int, seconds: float) -> int:
        """The token, or NO_NEWS if the time ran out or a message may have been missed."""
        inbox, until = self._inboxes[ticket], time.monotonic() + seconds
        while True:
            if self._reading.acquire(blocking=False):
                try:
                    self._read_for(inbox, until)
                finally:
                    self._reading.release()
            try:
                news = inbox.get(timeout=max(until - time.monotonic(), 0))
            except Empty:
                return NO_NEWS
            if news != READ_NOW:
                return news

    def _read_for(self, inbox: SimpleQueue[int], until: float) -> None:
        if self._connection:
            with self._dropped_on_error(until):
                self._read(self._connection, inbox, until)
        if not self._connection:
            with self._dropped_on_error(until):
                self._subscribe()

    def _read(self, connection: Connection, inbox: SimpleQueue[int], until: float) -> None:
        while inbox.empty() and (now := time.monotonic()) < until:
            if now > self._heard_at + PING_AFTER:
                connection.send_command("PING")
            elif not connection.can_read(until - now):
                return
            reply = connection.read_response()
            self._heard_at = time.monotonic()
            if reply[0] == b"message":
                ticket, token = map(int, reply[-1].split())
                if addressee := self._inboxes.get(ticket):
                    addressee.put(token)

    def _subscribe(self) -> None:
        client = client_for(settings.REDIS_LOCK_URL)
        # Any node of a Cluster will do. The connection is not the pool's, which may be as small as one.
        pool = server_for(client, str(random.random())).connection_pool
        connection = self._connection = pool.connection_class(**pool.connection_kwargs)
        connection.connect()
        connection.send_command("SUBSCRIBE", self.channel)
        connection.read_response()
        self.counted, self._heard_at = isinstance(client, Redis), time.monotonic()
        for inbox in list(self._inboxes.values()):
            inbox.put(NO_NEWS)

    @contextlib.contextmanager
    def _dropped_on_error(self, until: float) -> Iterator[None]:
        try:
            with time_limit(until - time.monotonic()):
                yield
        except BaseException as error:
            connection, self._connection, self.counted = self._connection, None, False
            if connection:
                connection.disconnect()
            if not isinstance(error, REDIS_ERRORS):
                raise
            # Waiters still poll, and learn there whether Redis is down.
            logger.debug("lock_subscription_dropped", extra={"error": error})
