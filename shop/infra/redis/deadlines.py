"""One time limit over every step of a call: waiting for the pool, finding the primary, connecting and reading."""

import math
import socket
import threading
import time
from contextvars import ContextVar
from typing import Any

import redis
import redis.sentinel

RETURN_SECONDS = 0.05  # How long a caller waits to see whether a silent server has just answered another.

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
        return connected

    def read_response(self, *args: Any, **kwargs: Any) -> Any:
        usual: Any = self.socket_timeout
        if (left := time_left(usual)) < usual:
            kwargs["timeout"] = left
        return super().read_response(*args, **kwargs)


class TlsConnection(Connection, redis.SSLConnection):
    pass


class PrimaryConnection(Connection, redis.sentinel.SentinelManagedConnection):
    pass


class TlsPrimaryConnection(Connection, redis.sentinel.SentinelManagedSSLConnection):
    pass


class Pool(redis.BlockingConnectionPool):
    """When every connection is in use, a caller waits for one rather than opening more.

    A server that has hung would cost every caller a whole timeout, and a node would soon have no thread left for
    public pages. So once connecting has timed out, one caller at a time tries again, briefly, and the rest just fail.
    """

    def reset(self) -> None:
        super().reset()
        self._silent, self._trying = False, threading.Lock()

    def get_connection(self, *args: Any, **kwargs: Any) -> Any:
        if self._silent and (connection := self._try_again()):
            return connection
        began = time.monotonic()
        try:
            return super().get_connection()
        except redis.TimeoutError:
            self._silent = time.monotonic() - began > self._brief  # Not if the caller had almost no time left.
            raise

    def _try_again(self) -> Any:
        """None if another caller's try has just worked."""
        if not self._trying.acquire(timeout=time_left(RETURN_SECONDS)):
            raise redis.TimeoutError("Redis is not answering.")
        try:
            if not self._silent:
                return None
            with time_limit(self._brief):
                connection = super().get_connection()
            self._silent = False
            return connection
        finally:
            self._trying.release()

    @property
    def _brief(self) -> float:
        return float(self.connection_kwargs["socket_timeout"] / 4)

    @property
    def timeout(self) -> float:
        return time_left(self.connection_kwargs["socket_timeout"])

    @timeout.setter
    def timeout(self, ignored: float) -> None:
        pass
