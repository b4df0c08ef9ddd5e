"""Redis in three roles: state that is never evicted, a cache, and Celery's broker."""

from itertools import combinations
from urllib.parse import urlsplit

from config import env

_urls = {
    name: env.url(name, "", ("redis", "rediss")) for name in ("REDIS_STATE_URL", "REDIS_CACHE_URL", "REDIS_BROKER_URL")
}
REDIS_STATE_URL, REDIS_CACHE_URL, REDIS_BROKER_URL = _urls.values()


def _database(url: str) -> tuple[str | None, int, str]:
    parts = urlsplit(url)
    return parts.hostname, parts.port or 6379, parts.path.strip("/") or "0"


# Clearing the cache empties its whole database.
for _first, _second in combinations(_urls, 2):
    if _database(_urls[_first]) == _database(_urls[_second]):
        env.refuse(_second, f"a different Redis database from {_first}", show_value=False)

_options = {"SOCKET_TIMEOUT": 2, "SOCKET_CONNECT_TIMEOUT": 2}
CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": REDIS_CACHE_URL,
        "OPTIONS": {**_options, "IGNORE_EXCEPTIONS": True},
    },
    "state": {"BACKEND": "django_redis.cache.RedisCache", "LOCATION": REDIS_STATE_URL, "OPTIONS": _options},
}

SESSION_ENGINE = "shop.infra.sessions"
SESSION_CACHE_ALIAS = "state"

CELERY_BROKER_URL = REDIS_BROKER_URL
