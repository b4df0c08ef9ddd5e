"""The connections that a process's threads share."""

import threading
import time
from typing import Any

import redis
from redis import Redis, RedisError
from redis.sentinel import MasterNotFoundError, SentinelConnectionPool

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


class PrimaryPool(SentinelConnectionPool, Pool):
    """Follows the primary. Replicas are never read: they may lack what was just written."""


class Sentinels:
    """In place of redis-py's `Sentinel`, which reorders its list in a way that can drop one when threads race."""

    def __init__(self, clients: list[Redis]) -> None:
        self._clients = clients

    def discover_master(self, service: str) -> tuple[str, int]:
        problems = []
        for client in self._clients:
            try:
                primary: Any = client.sentinel_master(service)
            except RedisError as error:
                problems.append(str(error))
                self._clients = [*(other for other in self._clients if other is not client), client]
                continue
            if not primary["is_sdown"] and not primary["is_odown"]:
                return primary["ip"], primary["port"]
            problems.append("The primary is down.")
        raise MasterNotFoundError(f"No Sentinel knows a working primary named {service!r}: {' '.join(problems)}")
