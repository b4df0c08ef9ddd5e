"""One time limit over every step of a call: waiting for the pool, finding the primary, connecting and reading."""

import math
import socket
import time
from contextvars import ContextVar
from typing import Any

import redis
import redis.sentinel

from .demotion import is_from_a_replica, sockets

_deadline = ContextVar("redis_deadline", default=math.inf)


class time_limit:
    """Calls to Redis in this block raise one of redis-py's errors once the time is up."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        self._previous = _deadline.set(min(_deadline.get(), time.monotonic() + self._seconds))

    def __exit__(self, *_: object) -> None:
        _deadline.reset(self._previous)


def time_left(at_most: float) -> float:
    return max(0.001, min(at_most, _deadline.get() - time.monotonic()))  # To a socket, 0 means "do not block".


class Connection(redis.Connection):
    def _connect(self) -> socket.socket:
        usual: Any = self.socket_timeout
        self.socket_timeout = self.socket_connect_timeout = time_left(usual)
        try:
            connected: socket.socket = super()._connect()
        finally:
            self.socket_timeout = self.socket_connect_timeout = usual
        connected.settimeout(usual)
        sockets.add((self.host, self.port), connected)
        return connected

    def read_response(self, *args: Any, **kwargs: Any) -> Any:
        usual: Any = self.socket_timeout
        if (left := time_left(usual)) < usual:
            kwargs["timeout"] = left
        try:
            return super().read_response(*args, **kwargs)
        except redis.ResponseError as error:
            if not is_from_a_replica(error):
                raise
            sockets.cut((self.host, self.port))
            self.disconnect()
            raise redis.ConnectionError("The server is a replica, and takes no writes.") from error


class TlsConnection(Connection, redis.SSLConnection):
    pass


class PrimaryConnection(Connection, redis.sentinel.SentinelManagedConnection):
    pass


class TlsPrimaryConnection(Connection, redis.sentinel.SentinelManagedSSLConnection):
    pass
