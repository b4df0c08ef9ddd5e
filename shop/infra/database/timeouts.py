"""The server's own limits on a statement, a lock and an idle transaction."""

from typing import Any

from django.conf import settings
from django.db import connections
from psycopg import sql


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
