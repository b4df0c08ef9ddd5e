"""The shop's own processes, and PostgreSQL and Redis behind them."""

from typing import Any

import environ

from config import env
from shop.infra.database.connections import Connection, check_without_round_trip
from shop.infra.database.urls import BadDatabaseUrl, connection_options
from shop.infra.redis import broker, urls

# How a node shares its time between lanes, and how it stops. See docs/operating.md.

WEB_THREADS = env.whole_number("WEB_THREADS", 4, most=256)
env.whole_number("WEB_CONCURRENCY", 1, most=256)  # Gunicorn reads it, but would answer with a traceback.

# For each lane, how many requests a worker runs at once, and how many more may wait.
# deploy/nginx/lanes.conf says which request is in which.
LANES = {
    **dict.fromkeys(["order", "join", "page"], (WEB_THREADS, 160)),
    **dict.fromkeys(["cache", "staff", "webhook"], (WEB_THREADS, 64)),
    **dict.fromkeys(["password", "staff_password"], (1, 16)),  # A hash takes a whole core.
    # These step aside while the gateway answers: 25 buyers a second, leaving and coming back, for 2 s each way.
    "gateway": (WEB_THREADS, 128),
}
OVERLOAD_WAIT = env.seconds("OVERLOAD_WAIT", 2.5, least=0.1)
DRAIN_SECONDS = env.seconds("DRAIN_SECONDS", 5, least=0)


# Live nodes, which hold the WebSockets.

LIVE_MAX_SOCKETS = env.whole_number("LIVE_MAX_SOCKETS", 10_000, most=1_000_000)
env.whole_number("LIVE_CONCURRENCY", 1, most=256)  # Gunicorn reads it, but would answer with a traceback.


# PostgreSQL, with every wait bounded and nothing that a transaction-mode PgBouncer would break.

_database = environ.Env.db_url_config(env.url("DATABASE_URL", "", ("postgres", "postgresql")))
if not _database["NAME"]:
    env.refuse("DATABASE_URL", "a URL that names a database, as in postgres://host/shop", show_value=False)
if not env.DEMO_MODE and str(_database["PASSWORD"]).startswith("demo-"):
    env.refuse("DATABASE_URL", "a URL with a password of your own, unless DEMO_MODE=on", show_value=False)
try:
    _options = connection_options(_database)
except BadDatabaseUrl as error:
    env.refuse("DATABASE_URL", str(error), show_value=False)

_pool = {
    "min_size": 1,
    "max_size": env.whole_number("DATABASE_POOL_SIZE", WEB_THREADS + 2),  # So that orders cannot take them all.
    "timeout": 3,
    "reconnect_timeout": 2,  # Then the next request tries afresh, where the pool would wait ever longer.
    "connection_class": Connection,
    "check": check_without_round_trip,
}
# For a machine that vanishes: a connection to it ends within about 20 s, whether it is idle or in use.
_tcp = {"keepalives_idle": 10, "keepalives_interval": 3, "keepalives_count": 3, "tcp_user_timeout": 20_000}
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        **_database,
        "ENGINE": "shop.infra.database",
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": {"connect_timeout": 3, **_tcp, "pool": _pool, **_options},
    }
}

# Stored on the database role by `migrate`, so that they hold through a connection pooler too.
DATABASE_TIMEOUTS = {"lock_timeout": "3s", "statement_timeout": "10s", "idle_in_transaction_session_timeout": "5s"}

# Called by `prepare`, by `restore`, and as a web node starts.
AT_START: list[str] = [
    "shop.sales.quarantine.pause_sales",  # shop-only
    "shop.dashboard.currency.check_currency",  # shop-only
    "shop.pages.links.written_pages",  # shop-only
    "shop.payments.sandbox.warn_of_test_key",  # shop-only
]


# Redis in its roles (state that is never evicted, a cache, Celery's broker) and the locks' times.


def _url(name: str, *, default: str = "", cluster: bool = False) -> str:
    value = env.text(name, default)
    try:
        topology = urls.parse_url(value).topology
    except urls.BadRedisUrl as error:
        env.refuse(name, str(error), show_value=False)
    if topology == "cluster" and not cluster:
        env.refuse(name, "one server or Sentinel: only REDIS_LOCK_URL can be a Cluster", show_value=False)
    return value


def _role(name: str) -> str:
    return _url(name if env.text(name, "") else "REDIS_URL")


def _share_a_database(first: str, second: str) -> bool:
    return urls.parse_url(first).shares_database_with(urls.parse_url(second))


REDIS_STATE_URL = _role("REDIS_STATE_URL")
REDIS_CACHE_URL = _role("REDIS_CACHE_URL")
REDIS_BROKER_URL = _role("REDIS_BROKER_URL")
REDIS_LOCK_URL = _url("REDIS_LOCK_URL", default=REDIS_STATE_URL, cluster=True)
REDIS_POOL_SIZE = env.whole_number("REDIS_POOL_SIZE", 64)
REDIS_TIMEOUT = env.seconds("REDIS_TIMEOUT", 2)

LOCK_WAIT = env.seconds("LOCK_WAIT", 3, least=0)
LOCK_LEASE = env.seconds("LOCK_LEASE", 30, least=0.003)
LOCK_RENEW_EVERY = env.seconds("LOCK_RENEW_EVERY", LOCK_LEASE / 3)
LOCK_MAX_HOLD = env.seconds("LOCK_MAX_HOLD", 600)
LOCK_REPLICAS = env.whole_number("LOCK_REPLICAS", 0, least=0)
CHECKOUT_LOCK_LEASE = env.seconds("CHECKOUT_LOCK_LEASE", 3)
if LOCK_RENEW_EVERY >= LOCK_LEASE:
    env.refuse("LOCK_RENEW_EVERY", f"shorter than LOCK_LEASE, which is {LOCK_LEASE:g}")

DJANGO_REDIS_CONNECTION_FACTORY = "shop.infra.redis.clients.CacheConnections"
_own_keys = {"CLIENT_CLASS": "shop.infra.redis.caching.OwnKeysClient"}
# Each location is a list, or django-redis would split it at the commas and take the parts for replicas.
CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": [REDIS_CACHE_URL],
        "OPTIONS": {**_own_keys, "IGNORE_EXCEPTIONS": True},  # A cache that is down only makes pages slower.
    },
    # For the `cache` tag and pictures. In each process, so that a new release never shows an old one's markup.
    "template_fragments": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "state": {"BACKEND": "django_redis.cache.RedisCache", "LOCATION": [REDIS_STATE_URL]},
}
if _share_a_database(REDIS_CACHE_URL, REDIS_STATE_URL):
    CACHES["default"]["KEY_PREFIX"] = "cache"
if any(_share_a_database(REDIS_STATE_URL, other) for other in (REDIS_CACHE_URL, REDIS_BROKER_URL)):
    CACHES["state"]["OPTIONS"] = _own_keys
if env.flag("DEBUG", False):
    CACHES["template_fragments"] = {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}
if not env.DEMO_MODE:
    CACHES["state"]["KEY_PREFIX"] = "shop"  # So that no session of a demo works in a real shop.

SESSION_ENGINE = "shop.infra.sessions"
SESSION_CACHE_ALIAS = "state"

_broker = urls.parse_url(REDIS_BROKER_URL)
CELERY_BROKER_URL = broker.broker_url(_broker)
CELERY_BROKER_USE_SSL = broker.broker_tls(_broker)
CELERY_BROKER_TRANSPORT_OPTIONS = broker.broker_options(_broker, timeout=REDIS_TIMEOUT, pool_size=REDIS_POOL_SIZE)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # A worker outlasts any outage.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True  # And a failover, in which the old primary refuses to wait for tasks.


# Scheduled jobs, the outbox, and the Celery workers and beats that drive them. See docs/jobs.md.

JOB_PULSE = env.seconds("JOB_PULSE", 2, least=0.1)
JOB_LEASE = env.seconds("JOB_LEASE", 30, least=1)
JOB_TIME_LIMIT = env.seconds("JOB_TIME_LIMIT", 600, least=1)
JOB_RETENTION_DAYS = env.whole_number("JOB_RETENTION_DAYS", 14)
JOB_STALLED_AFTER = max(60, 3 * JOB_PULSE)

OUTBOX_ATTEMPTS = env.whole_number("OUTBOX_ATTEMPTS", 15)
OUTBOX_THREADS = 4

CELERY_BEAT_SCHEDULER = "shop.infra.jobs.broker:Scheduler"  # Keeps no file, so that any number can run.
CELERY_BEAT_SCHEDULE = {"pulse": {"task": "jobs.pulse", "schedule": JOB_PULSE, "options": {"queue": "pulse"}}}
CELERY_TIMEZONE = "UTC"  # The pulse must not notice a clock change. Jobs follow TIME_ZONE.

CELERY_WORKER_CONSUMER = "shop.infra.jobs.broker:Consumer"

# Workers read both in turn, so a pulse waits for a free process but not for a whole backlog of your own tasks.
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("celery", "pulse")}
CELERY_TASK_IGNORE_RESULT = True

# A slow job takes up one process, so there are more of them than a small machine has cores.
CELERY_WORKER_CONCURRENCY = env.whole_number("WORKER_CONCURRENCY", 4, most=256)
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Without this, Celery closes Django's whole connection pool around every task.
CELERY_DB_REUSE_MAX = 1000
