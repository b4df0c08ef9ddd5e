"""Send several SQL statements in one round trip.

Outside a transaction, PostgreSQL runs them as one and commits by itself: all of them happen, or none.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from django.apps import AppConfig
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.models import Field, Model
from django.db.models.expressions import DatabaseDefault
from django.db.models.signals import post_migrate
from psycopg.errors import RaiseException


class Statement(NamedTuple):
    sql: str
    params: Sequence[Any] = ()


def send(*statements: Statement) -> list[tuple[Any, ...]]:
    """Returns the rows of all the statements, in order."""
    return [row for rows in rows_of_each(statements) for row in rows]


def rows_of_each(statements: Sequence[Statement]) -> list[list[tuple[Any, ...]]]:
    with connection.cursor() as cursor:
        cursor.execute(";\n".join(each.sql for each in statements), [p for each in statements for p in each.params])
        return [result.fetchall() if result.pgresult.nfields else [] for result in cursor.results()]


def call(function: str, **arguments: Any) -> Statement:
    named = ", ".join(f"{name} => %s" for name in arguments)
    return Statement(f"SELECT FROM {function}({named})", list(arguments.values()))


def install_after_migrate(functions: Path, app: AppConfig) -> None:
    """Run a file of `CREATE OR REPLACE FUNCTION` after every `migrate`. The app must have models."""

    def install(*, using: str, **kwargs: Any) -> None:
        with connections[using].cursor() as cursor:
            cursor.execute(functions.read_text())

    post_migrate.connect(install, sender=app, weak=False, dispatch_uid=str(functions))


def refused_with(error: DatabaseError) -> str | None:
    """The message that an SQL function raised, if that is what went wrong."""
    return error.__cause__.diag.message_primary if isinstance(error.__cause__, RaiseException) else None


def update(row: Model, names: Iterable[str]) -> Statement:
    """As `save(update_fields=names)`, with no signal."""
    database, options, quote = connections[DEFAULT_DB_ALIAS], row._meta, connection.ops.quote_name
    fields: list[Any] = [*map(options.get_field, names), options.pk]
    *changes, key = (f"{quote(field.column)} = %s" for field in fields)
    params = [field.get_db_prep_save(field.pre_save(row, add=False), database) for field in fields]
    return Statement(f"UPDATE {quote(options.db_table)} SET {', '.join(changes)} WHERE {key}", params)


def upsert(row: Model, names: Iterable[str]) -> Statement:
    """If its primary key is taken, these fields of that row change."""
    (sql, params), options = insert([row]), row._meta
    fields: list[Any] = [*map(options.get_field, names), options.pk]
    *columns, key = (connection.ops.quote_name(field.column) for field in fields)
    changes = ", ".join(f"{column} = EXCLUDED.{column}" for column in columns)
    return Statement(f"{sql} ON CONFLICT ({key}) DO UPDATE SET {changes}", params)


def insert(objects: Sequence[Model]) -> Statement:
    """An INSERT of every field, so that a new one needs no change here. It skips the ORM's slow compiler."""
    database = connections[DEFAULT_DB_ALIAS]
    head, fields = _insert_head(type(objects[0]))
    rows, params = [], []
    for each in objects:
        row = []
        for field, in_database in fields:
            value = field.pre_save(each, add=True)
            if value == in_database or isinstance(value, DatabaseDefault):  # Most are, and need no quoting.
                row.append("DEFAULT")
            else:
                row.append("%s")
                params.append(field.get_db_prep_save(value, database))
        rows.append(f"({', '.join(row)})")
    return Statement(f"{head} VALUES {', '.join(rows)}", params)


@cache
def _insert_head(model: type[Model]) -> tuple[str, list[tuple[Field, Any]]]:
    """With each field, what the database gives it by default."""
    options, quote = model._meta, connection.ops.quote_name
    fields = [field for field in options.concrete_fields if field is not options.auto_field and not field.generated]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    defaults = [(field, field.db_default if field.has_db_default() else None) for field in fields]
    return f"INSERT INTO {quote(options.db_table)} ({columns})", defaults
