"""PostgreSQL, with every wait bounded and nothing that a transaction-mode PgBouncer would break."""

import environ

from config import env
from shop.infra.database import check_without_round_trip

from .site import WEB_THREADS

_database = environ.Env.db_url_config(env.url("DATABASE_URL", "", ("postgres", "postgresql")))
if not _database["NAME"]:
    env.refuse("DATABASE_URL", "a URL that names a database, as in postgres://host/shop", show_value=False)
if not env.DEMO_MODE and str(_database["PASSWORD"]).startswith("demo-"):
    env.refuse("DATABASE_URL", "a URL with a password of your own, unless DEMO_MODE=on", show_value=False)

_pool = {
    "min_size": 1,
    "max_size": env.whole_number("DATABASE_POOL_SIZE", WEB_THREADS),
    "timeout": 3,
    "reconnect_timeout": 2,  # Then the next request tries afresh, where the pool would wait ever longer.
    "check": check_without_round_trip,
}
DATABASES = {
    "default": {
        **_database,
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": {"connect_timeout": 3, "pool": _pool, **_database.get("OPTIONS", {})},
    }
}

# Stored on the database role by `migrate`, so that they hold through a connection pooler too.
DATABASE_TIMEOUTS = {"lock_timeout": "3s", "statement_timeout": "10s", "idle_in_transaction_session_timeout": "5s"}
