"""Redis in its roles (state that is never evicted, a cache, Celery's broker) and the locks' times."""

from itertools import combinations
from typing import Any

from config import env
from shop.infra.redis import broker, urls


def _url(name: str, *, default: str = "", cluster: bool = False) -> str:
    value = env.text(name, default)
    try:
        topology = urls.parse_url(value).topology
    except urls.BadRedisUrl as error:
        env.refuse(name, str(error), show_value=False)
    if topology == "cluster" and not cluster:
        env.refuse(name, "one server or Sentinel: only REDIS_LOCK_URL can be a Cluster", show_value=False)
    return value


_urls = {name: _url(name) for name in ("REDIS_STATE_URL", "REDIS_CACHE_URL", "REDIS_BROKER_URL")}
REDIS_STATE_URL, REDIS_CACHE_URL, REDIS_BROKER_URL = _urls.values()
REDIS_LOCK_URL = _urls["REDIS_LOCK_URL"] = _url("REDIS_LOCK_URL", default=REDIS_STATE_URL, cluster=True)
REDIS_POOL_SIZE = env.whole_number("REDIS_POOL_SIZE", 64)
REDIS_TIMEOUT = env.seconds("REDIS_TIMEOUT", 2)

# Clearing the cache empties its whole database. Only locks and state may share one.
for _first, _second in combinations(_urls, 2):
    _shared = urls.parse_url(_urls[_first]).shares_database_with(urls.parse_url(_urls[_second]))
    if _shared and (_first, _second) != ("REDIS_STATE_URL", "REDIS_LOCK_URL"):
        env.refuse(_second, f"a different Redis database from {_first}", show_value=False)

LOCK_WAIT = env.seconds("LOCK_WAIT", 3, least=0)
LOCK_LEASE = env.seconds("LOCK_LEASE", 30, least=0.003)
LOCK_RENEW_EVERY = env.seconds("LOCK_RENEW_EVERY", LOCK_LEASE / 3)
LOCK_MAX_HOLD = env.seconds("LOCK_MAX_HOLD", 600)
LOCK_REPLICAS = env.whole_number("LOCK_REPLICAS", 0, least=0)
CHECKOUT_LOCK_LEASE = env.seconds("CHECKOUT_LOCK_LEASE", 3)
if LOCK_RENEW_EVERY >= LOCK_LEASE:
    env.refuse("LOCK_RENEW_EVERY", f"shorter than LOCK_LEASE, which is {LOCK_LEASE:g}")

DJANGO_REDIS_CONNECTION_FACTORY = "shop.infra.redis.clients.CacheConnections"
# Each location is a list, or django-redis would split it at the commas and take the parts for replicas.
CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": [REDIS_CACHE_URL],
        "OPTIONS": {"IGNORE_EXCEPTIONS": True},  # A cache that is down only makes pages slower.
    },
    "state": {"BACKEND": "django_redis.cache.RedisCache", "LOCATION": [REDIS_STATE_URL]},
}

SESSION_ENGINE = "shop.infra.sessions"
SESSION_CACHE_ALIAS = "state"

_broker = urls.parse_url(REDIS_BROKER_URL)
CELERY_BROKER_URL = broker.broker_url(_broker)
CELERY_BROKER_USE_SSL = broker.broker_tls(_broker)
CELERY_BROKER_TRANSPORT_OPTIONS = broker.broker_options(_broker, timeout=REDIS_TIMEOUT, pool_size=REDIS_POOL_SIZE)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # A worker outlasts any outage.
