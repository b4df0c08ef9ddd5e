"""Move the queues on twice a second, from a thread in each web worker.

It is not a Celery job, since it is also how a queue knows of an outage: it ticks only while a web node is up, and
can reach Redis and PostgreSQL.
"""

import logging
import random
import threading
import time

from django.db import close_old_connections
from redis import RedisError

from shop.infra.redis import state_redis
from shop.infra.refusals import NotFound, as_refusal
from shop.snapshots import store
from shop.snapshots.reading import read_snapshot

from . import line

log = logging.getLogger(__name__)

TICK_SECONDS = 0.5
HEARTBEAT, HEARTBEAT_SECONDS = "web:heartbeat", 24 * 60 * 60


def start() -> None:
    threading.Thread(target=_run, name="queues", daemon=True).start()


def web_nodes_are_away() -> bool:
    """For the live nodes, which could otherwise go on saying "Open now". False if none has run for a day."""
    return 0 < state_redis().ttl(HEARTBEAT) < HEARTBEAT_SECONDS - line.OUTAGE_SECONDS


def tick(slug: str) -> None:
    """Also for a committed change that stops or starts admission, so that it counts from now."""
    try:
        availability = read_snapshot(slug)
    except NotFound:
        availability = None
    if availability is None or not availability.sale.queue_rate:
        state_redis().srem(line.MOVING, slug)
        return
    if (progress := line.advance(availability).model_dump_json()) != availability.queue:
        store.publish_queue(availability.sale.slug, progress)
    if availability.sale.slug != slug:  # The queue goes on under the sale's new address.
        state_redis().sadd(line.MOVING, availability.sale.slug)
        state_redis().srem(line.MOVING, slug)


def tick_if_possible(slug: str) -> None:
    try:
        tick(slug)
    except Exception as error:  # The next tick will do.
        log.warning("queue_not_moved", extra={"sale": slug, "error": error}, exc_info=not as_refusal(error))


def _run() -> None:
    while True:
        time.sleep(TICK_SECONDS * random.uniform(0.9, 1.1))
        for slug in _slugs_to_tick():
            tick_if_possible(slug)
        close_old_connections()


def _slugs_to_tick() -> list[str]:
    """One worker of the fleet gets each sale's tick."""
    redis, gap = state_redis(), int(800 * TICK_SECONDS)
    try:
        both = redis.pipeline(transaction=False)
        both.set(HEARTBEAT, 1, ex=HEARTBEAT_SECONDS)
        both.smembers(line.MOVING)
        slugs = [slug.decode() for slug in both.execute()[1]]
        return [slug for slug in slugs if redis.set(f"sale:{{{slug}}}:tick", 1, nx=True, px=gap)]
    except RedisError:  # Requests and probes report it.
        return []
