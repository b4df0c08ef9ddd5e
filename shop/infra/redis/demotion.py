"""A managed failover moves a name to the new primary, and leaves open connections with the old one."""

import contextlib
import logging
import os
import socket
import threading
from collections import defaultdict
from weakref import WeakSet

from redis import ResponseError
from redis.exceptions import MasterDownError, ReadOnlyError

logger = logging.getLogger(__name__)


class Sockets:
    """This process's sockets to each server, in every role: a pool's, a subscription's, idle or in use."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._open: dict[tuple[str, int], WeakSet[socket.socket]] = defaultdict(WeakSet)
        self._lock = threading.Lock()

    def add(self, server: tuple[str, int], connected: socket.socket) -> None:
        with self._lock:
            self._open[server].add(connected)

    def cut(self, server: tuple[str, int]) -> None:
        """Each one's owner finds it closed, as after a restart, and connects by name again."""
        with self._lock:
            sockets = list(self._open.pop(server, ()))
        logger.warning("redis_is_a_replica", extra={"connections": len(sockets)})
        for each in sockets:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(each, socket.SHUT_RDWR)  # Not TLS's own, which is unsafe from another thread.


sockets = Sockets()
os.register_at_fork(after_in_child=sockets.forget)


def is_from_a_replica(error: ResponseError) -> bool:
    # Before Redis 7, a script's error has the code in the middle of its text.
    return isinstance(error, ReadOnlyError | MasterDownError) or "-READONLY " in str(error)
