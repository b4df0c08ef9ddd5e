"""Keep every wait on PostgreSQL bounded, and the pool free of dead connections."""

import select
from typing import Any

import psycopg
from django.conf import settings
from django.db import connections
from psycopg import sql
from psycopg_pool import ConnectionPool


def check_without_round_trip(connection: psycopg.Connection) -> None:
    """An idle connection has nothing to read unless the server has said goodbye. Only then is it worth asking."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    if poller.poll(0):
        try:
            connection.execute("")
        except psycopg.OperationalError:
            # After a restart the others are dead too, and the pool would pause for seconds between finding each.
            if isinstance(pool := connection._pool, ConnectionPool):
                pool.drain()
            raise


def lift_timeouts(*, using: str, **kwargs: Any) -> None:
    """A migration may take long. It still gives up on a lock quickly, since shoppers queue behind it."""
    with connections[using].cursor() as cursor:
        cursor.execute("SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0")


def store_timeouts(*, using: str, **kwargs: Any) -> None:
    connection = connections[using]
    template = sql.SQL("ALTER ROLE CURRENT_USER IN DATABASE {database} SET {name} = {value}; SET {name} = {value}")
    database = sql.Identifier(connection.settings_dict["NAME"])
    with connection.cursor() as cursor:
        for name, value in settings.DATABASE_TIMEOUTS.items():
            cursor.execute(template.format(database=database, name=sql.Identifier(name), value=value).as_string())
