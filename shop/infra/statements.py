"""Send several SQL statements in one round trip.

Outside a transaction, PostgreSQL runs them as one and commits by itself: all of them happen, or none.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple
from uuid import UUID

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model
from django.db.models.expressions import DatabaseDefault
from psycopg.sql import Literal

_NEEDS_NO_ESCAPING = re.compile(r"[A-Za-z0-9 _.,()-]*")


class Statement(NamedTuple):
    sql: str
    params: Sequence[Any] | Mapping[str, Any] | None = None


class SqlFile:
    """Call it with its parameters to get a statement."""

    def __init__(self, beside: str, name: str) -> None:
        text = Path(beside).with_name(name).read_text()
        self.sql = re.sub(r"(?m)^\s*--.*\n", "", text).strip().removesuffix(";")

    def __call__(self, **params: Any) -> Statement:
        return Statement(self.sql, params)


class SqlFunction:
    """The same for a function, named as its file, which `migrate` installs. PostgreSQL then plans it only once.

    A plan made while a table was small is kept as it grows, so turn `enable_seqscan` off in the function.
    Declare it in a module that is imported at start. Other arguments need another name, since old nodes call the old.
    """

    declared: ClassVar[list[Path]] = []

    def __init__(self, beside: str, name: str) -> None:
        self.path = Path(beside).with_name(name)
        self.declared.append(self.path)

    def __call__(self, **arguments: Any) -> Statement:
        named = ", ".join(f"{name} => %({name})s" for name in arguments)
        return Statement(f"SELECT FROM {self.path.stem}({named})", arguments)


def install_functions(*, using: str, **kwargs: Any) -> None:
    with connections[using].cursor() as cursor:
        for path in SqlFunction.declared:
            cursor.execute(path.read_text())


def insert(objects: Sequence[Model]) -> Statement:
    """An INSERT of every field, so that a new one needs no change here. It skips the ORM's slow compiler."""
    database = connections[DEFAULT_DB_ALIAS]
    head, fields = _insert_head(type(objects[0]))
    rows, params = [], []
    for each in objects:
        row = []
        for field in fields:
            value = field.pre_save(each, add=True)
            if isinstance(value, DatabaseDefault):
                row.append("DEFAULT")
            else:
                row.append("%s")
                params.append(field.get_db_prep_save(value, database))
        rows.append(f"({', '.join(row)})")
    return Statement(f"{head} VALUES {', '.join(rows)}", params)


def send(*statements: Statement) -> list[tuple[Any, ...]]:
    """Returns the rows of all the statements, in order."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(";\n".join(_with_values(statement, cursor.connection) for statement in statements))
        return [row for result in cursor.results() if result.pgresult.nfields for row in result]


def _with_values(statement: Statement, database: psycopg.Connection) -> str:
    def literal(value: Any) -> str:
        # Most values are ids, counts, codes and times, which hold nothing that needs psycopg's slower quoting.
        kind = type(value)
        if kind is bool:
            return str(value)
        if isinstance(value, int) and value >= 0:
            return str(int(value))
        if isinstance(value, str) and (plain := _NEEDS_NO_ESCAPING.fullmatch(value)):
            return f"'{plain[0]}'"
        if kind is list and value and all(type(each) is int for each in value):
            return f"ARRAY{value}"
        if kind is UUID:
            return f"'{value}'::uuid"
        if kind is datetime and value.tzinfo:
            return f"'{value.isoformat()}'::timestamptz"
        return "NULL" if value is None else Literal(value).as_string(database)

    sql, params = statement
    if isinstance(params, Mapping):
        return sql % {name: literal(value) for name, value in params.items()}
    return sql if params is None else sql % tuple(map(literal, params))


@cache
def _insert_head(model: type[Model]) -> tuple[str, list[Field]]:
    options, quote = model._meta, connection.ops.quote_name
    fields = [field for field in options.concrete_fields if field is not options.auto_field and not field.generated]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    return f"INSERT INTO {quote(options.db_table)} ({columns})", fields
