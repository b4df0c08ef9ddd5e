"""Open connections before the first shopper needs them."""

import contextlib
import logging

from django.conf import settings
from redis import ConnectionPool

from .clients import REDIS_ERRORS, client_for, servers_of
from .deadlines import time_limit

logger = logging.getLogger(__name__)


def warm_pools(connections: int) -> None:
    """A Redis that is down costs one timeout and a warning: public pages work without it."""
    roles = {settings.REDIS_LOCK_URL: "lock", settings.REDIS_CACHE_URL: "cache", settings.REDIS_STATE_URL: "state"}
    for url, role in roles.items():
        try:
            with time_limit(min(settings.REDIS_TIMEOUT, 5)):  # Gunicorn ends a worker that is silent for 30 s.
                for server in servers_of(client_for(url)):
                    _fill(server.connection_pool, min(connections, settings.REDIS_POOL_SIZE))
        except REDIS_ERRORS as error:
            logger.warning("redis_not_warmed", extra={"role": role, "error": error})


def _fill(pool: ConnectionPool, connections: int) -> None:
    with contextlib.ExitStack() as borrowed:
        for _ in range(connections):
            borrowed.callback(pool.release, pool.get_connection())
