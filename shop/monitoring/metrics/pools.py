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


def watch_pools() -> None:
    """Call it once in each worker."""
    WORKERS.set(1)
    threading.Thread(target=_watch, name="pool-metrics", daemon=True).start()


def _watch() -> None:
    while True:
        try:
            _sample_database()
            _sample_redis()
        except Exception as error:
            log.warning("pools_not_sampled", extra={"error": error})
        time.sleep(EVERY)


def _sample_database() -> None:
    pool: Any = connection.pool  # type: ignore[attr-defined]
    stats: dict[str, int] = pool.pop_stats()  # Its counters start again from 0.
    # One that is not open yet counts the connections that it means to make.
    IN_USE.labels("database").set(0 if pool.closed else stats["pool_size"] - stats["pool_available"])
    LIMIT.labels("database").set(stats["pool_max"])
    WAITED.inc(stats.get("requests_wait_ms", 0) / 1000)
    FAILURES.inc(stats.get("requests_errors", 0))


def _sample_redis() -> None:
    pool: Any = state_redis().connection_pool
    _idle, (in_use, _) = pool.get_connection_count()
    IN_USE.labels("redis").set(in_use)
    LIMIT.labels("redis").set(settings.REDIS_POOL_SIZE)
