"""The connections that a process's threads share."""

import os
import threading
import time
from queue import Empty
from typing import Any

import redis

from shop.infra.sockets import has_input

from .deadlines import time_left, time_limit

RETURN_SECONDS = 0.05  # How long a caller waits to see whether a silent server has just answered another.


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

    def exchange(self, command: bytes) -> Any:
        """Send a packed command and read its reply. For the hot path: it skips redis-py's events and telemetry."""
        connection = self._sound_idle_connection() or self.get_connection()
        try:
            connection.send_packed_command([command], check_health=False)
            return connection.read_response()
        except redis.ResponseError:
            raise
        except BaseException:
            connection.disconnect()  # Or the next caller could read this call's reply.
            raise
        finally:
            if self.owns_connection(connection):
                self.pool.put_nowait(connection)
            else:
                self.release(connection)

    def _sound_idle_connection(self) -> Any:
        """None in any doubt, for `get_connection` to deal with."""
        if self._silent or self.pid != os.getpid():
            return None
        try:
            connection = self.pool.get_nowait()
        except Empty:
            return None
        # An idle connection has nothing to read unless the server has closed it.
        descriptor = sock.fileno() if connection and (sock := connection._sock) else -1  # A failover may close it.
        if descriptor >= 0 and not has_input(descriptor):
            return connection
        self.pool.put_nowait(connection)
        return None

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
