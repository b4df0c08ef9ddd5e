"""One client for each URL, shared by a process's threads. None of them repeats a call that failed."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import hiredis
from django.conf import settings
from redis import Redis, RedisCluster, RedisError
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.exceptions import NoScriptError, RedisClusterException
from redis.retry import Retry

from .deadlines import Connection, PrimaryConnection, TlsConnection, TlsPrimaryConnection
from .pool import Pool, PrimaryPool, Sentinels
from .tls import tls_options
from .urls import RedisUrl, parse_url

type Client = Redis | RedisCluster

REDIS_ERRORS = (RedisError, RedisClusterException)
SENTINEL_TIMEOUT = 0.5  # Short, to leave time for asking the next one.

_clients: dict[str, Client] = {}


class PlainRedis(Redis):
    """Most calls are these two. Their replies need no decoding, and we use none of redis-py's hooks or retries."""

    def execute_command(self, *command: Any, **options: Any) -> Any:
        if command[0] not in {"GET", "EVALSHA"}:
            return super().execute_command(*command, **options)
        connection = self.connection_pool.get_connection()
        try:
            connection.send_packed_command([hiredis.pack_command(command)])
            return connection.read_response()
        finally:
            self.connection_pool.release(connection)


@cache
def state_redis() -> Redis:
    """The Redis that never evicts. The client is safe across threads and forks."""
    return server_for(client_for(settings.REDIS_STATE_URL))


def client_for(url: str) -> Client:
    """For a Cluster, the first call connects, and so may raise one of `REDIS_ERRORS`."""
    return _clients.get(url) or _clients.setdefault(url, _build(parse_url(url)))


def server_for(client: Client, key: str = "") -> Redis:
    """The client of the one server that has this key."""
    return client if isinstance(client, Redis) else client.get_redis_connection(client.get_node_from_key(key))


def servers_of(client: Client) -> list[Redis]:
    if isinstance(client, Redis):
        return [client]
    return [client.get_redis_connection(node) for node in client.get_primaries()]


class Script:
    """Lua, kept in files beside its caller. Unlike redis-py's own, it can be declared before there is a client."""

    def __init__(self, *paths: Path) -> None:
        """Several files are joined, so that scripts can share functions."""
        self.source = "\n".join(path.read_text() for path in paths)
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    def __call__(self, client: Client, keys: Sequence[str], args: Sequence[str | bytes | float] = ()) -> Any:
        try:
            return client.evalsha(self.sha, len(keys), *keys, *args)
        except NoScriptError:
            return client.eval(self.source, len(keys), *keys, *args)


class CacheConnections:
    """django-redis's `CONNECTION_FACTORY`, so that the caches and sessions use these same clients."""

    def __init__(self, options: dict[str, Any]) -> None:
        pass

    def connect(self, url: str) -> Client:
        return client_for(url)

    def disconnect(self, client: Redis) -> None:
        client.connection_pool.disconnect()


def _build(url: RedisUrl) -> Client:
    options: dict[str, Any] = _options(url, settings.REDIS_TIMEOUT) | url.login
    if url.topology == "cluster":
        return RedisCluster(
            startup_nodes=[ClusterNode(host, port) for host, port in url.hosts],
            retry=Retry(NoBackoff(), 0),
            require_full_coverage=False,
            dynamic_startup_nodes=False,  # The URL's names may outlive every address learnt from them.
            connection_pool_class=Pool,
            **options,
        )
    if url.topology == "sentinel":
        asking = _options(url, min(settings.REDIS_TIMEOUT, SENTINEL_TIMEOUT)) | url.sentinel_login
        sentinels = Sentinels([Redis(connection_pool=Pool(host=host, port=port, **asking)) for host, port in url.hosts])
        options["connection_class"] = TlsPrimaryConnection if url.tls else PrimaryConnection
        return PlainRedis(connection_pool=PrimaryPool(url.service, sentinels, db=url.database, **options))
    [(host, port)] = url.hosts
    return PlainRedis(connection_pool=Pool(host=host, port=port, db=url.database, **options))


def _options(url: RedisUrl, timeout: float) -> dict[str, Any]:
    return {
        "connection_class": TlsConnection if url.tls else Connection,
        "max_connections": settings.REDIS_POOL_SIZE,
        "socket_timeout": timeout,
        "socket_connect_timeout": timeout,
        "protocol": 2,  # With 3, a server's maintenance notice could lengthen the timeouts.
        **tls_options(url),
    }


def _forget_clusters() -> None:
    # A pool starts afresh in a child by itself, but a Cluster's client has mutexes that another thread may hold.
    for url in [url for url, client in _clients.items() if isinstance(client, RedisCluster)]:
        del _clients[url]


os.register_at_fork(after_in_child=_forget_clusters)
