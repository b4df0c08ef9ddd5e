"""PostgreSQL, with every wait bounded and nothing that a transaction-mode PgBouncer would break."""

from typing import Any

import environ

from config import env
from shop.infra.database.connections import Connection, check_without_round_trip

from .nodes import WEB_THREADS

_database = environ.Env.db_url_config(env.url("DATABASE_URL", "", ("postgres", "postgresql")))
if not _database["NAME"]:
    env.refuse("DATABASE_URL", "a URL that names a database, as in postgres://host/shop", show_value=False)
if not env.DEMO_MODE and str(_database["PASSWORD"]).startswith("demo-"):
    env.refuse("DATABASE_URL", "a URL with a password of your own, unless DEMO_MODE=on", show_value=False)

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
        "OPTIONS": {"connect_timeout": 3, **_tcp, "pool": _pool, **_database.get("OPTIONS", {})},
    }
}

# Stored on the database role by `migrate`, so that they hold through a connection pooler too.
DATABASE_TIMEOUTS = {"lock_timeout": "3s", "statement_timeout": "10s", "idle_in_transaction_session_timeout": "5s"}

# Called by `prepare`, by `restore`, and as a web node starts.
AT_START: list[str] = [
    "shop.sales.quarantine.pause_sales",  # shop-only
    "shop.dashboard.currency.check_currency",  # shop-only
    "shop.pages.links.written_pages",  # shop-only
]
