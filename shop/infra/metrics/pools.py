"""Each worker publishes the state of its own pools once a second, which costs a request nothing."""

import logging
import threading
import time
from typing import Any

from django.conf import settings
from django.db import connection
from prometheus_client import Counter, Gauge

from shop.infra.redis.clients import state_redis

log = logging.getLogger(__name__)

EVERY = 1

WORKERS = Gauge("doorbuster_workers", "Worker processes that are alive.", multiprocess_mode="livesum")
IN_USE = Gauge("doorbuster_pool_in_use", "Connections that are lent out.", ["pool"], multiprocess_mode="livesum")
LIMIT = Gauge("doorbuster_pool_limit", "Connections that the pools may open.", ["pool"], multiprocess_mode="livesum")
WAITED = Counter("doorbuster_database_pool_wait_seconds", "Time spent waiting for a connection.")
FAILURES = Counter("doorbuster_database_pool_failures", "Waits that ended with no connection.")

# psycopg's name for each, and its unit.
_TOTALS = [(WAITED, "requests_wait_ms", 0.001), (FAILURES, "requests_errors", 1)]


def watch_pools() -> None:
    """Call it once in each worker."""
    WORKERS.set(1)
    threading.Thread(target=_watch, name="pool-metrics", daemon=True).start()


def _watch() -> None:
    seen: dict[str, int] = {}
    while True:
        try:
            seen = _sample_database(seen)
            _sample_redis()
        except Exception as error:
            log.warning("pools_not_sampled", extra={"error": error})
        time.sleep(EVERY)


def _sample_database(seen: dict[str, int]) -> dict[str, int]:
    pool: Any = connection.pool  # type: ignore[attr-defined]
    stats: dict[str, int] = pool.get_stats()
    # One that is not open yet counts the connections that it means to make.
    IN_USE.labels("database").set(0 if pool.closed else stats["pool_size"] - stats["pool_available"])
    LIMIT.labels("database").set(stats["pool_max"])
    for counter, name, unit in _TOTALS:
        now, before = stats.get(name, 0), seen.get(name, 0)
        counter.inc((now - before if now >= before else now) * unit)  # A new pool starts again from 0.
    return stats


def _sample_redis() -> None:
    pool: Any = state_redis().connection_pool
    IN_USE.labels("redis").set(pool.max_connections - pool.pool.qsize())
    LIMIT.labels("redis").set(settings.REDIS_POOL_SIZE)
