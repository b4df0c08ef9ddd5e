"""Follow the primary that the Sentinels name. Replicas are never read: they may lack what was just written."""

from typing import Any

from redis import Redis, RedisError
from redis.sentinel import MasterNotFoundError, SentinelConnectionPool

from .pool import Pool


class PrimaryPool(SentinelConnectionPool, Pool):
    pass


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
