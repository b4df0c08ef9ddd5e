"""The one subscription of a process, on which its waiters hear that a lock is now theirs."""

import logging
import random
import threading
import time
from queue import SimpleQueue

from django.conf import settings
from redis import Redis

from shop.infra.redis.clients import client_for, server_for
from shop.infra.redis.deadlines import time_limit

logger = logging.getLogger(__name__)

PING_AFTER = 2  # Seconds of silence. A server that vanished does not close its connections.


class Listener:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        # By id. A waiter is sent its token, or None when it should ask Redis because it may have missed that.
        self.inboxes: dict[str, SimpleQueue[int | None]] = {}
        # Whether a script can take "nobody heard" for "the process has died". A Cluster counts one node's listeners.
        self.counted = False
        self._started = threading.Lock()

    def start(self) -> None:
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._run, name="lock-listener", daemon=True).start()

    def _run(self) -> None:
        while True:
            try:
                self._listen()
            except Exception as error:  # Waiters still poll, and learn there whether Redis is down.
                logger.debug("lock_subscription_ended error=%r", error)
            self.counted = False
            time.sleep(random.uniform(0.1, 0.5))

    def _listen(self) -> None:
        url = settings.REDIS_LOCK_URL
        with time_limit(settings.REDIS_TIMEOUT):
            client = client_for(url)
        # Any node of a Cluster will do. The connection is not the pool's, which may be as small as one.
        pool = server_for(client, str(random.random())).connection_pool
        connection = pool.connection_class(**pool.connection_kwargs)
        try:
            connection.connect()
            connection.send_command("SUBSCRIBE", self.channel)
            connection.read_response()
            self.counted = isinstance(client, Redis)
            for inbox in list(self.inboxes.values()):
                inbox.put(None)
            while url == settings.REDIS_LOCK_URL:
                if not connection.can_read(PING_AFTER):
                    connection.send_command("PING")
                kind, *_, message = connection.read_response()
                if kind == b"message":
                    self._deliver(message.decode())
        finally:
            connection.disconnect()

    def _deliver(self, message: str) -> None:
        token, _, id = message.partition(" ")
        if inbox := self.inboxes.get(id):
            inbox.put(int(token))
