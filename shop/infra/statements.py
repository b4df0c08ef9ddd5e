"""Send several SQL statements in one round trip.

Outside a transaction, PostgreSQL runs them as one and commits by itself: all of them happen, or none.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model
from django.db.models.expressions import DatabaseDefault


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
    with connection.cursor() as cursor:
        cursor.execute(";\n".join(cursor.mogrify(*statement) for statement in statements))
        return [row for result in cursor.results() if result.rowcount > 0 and result.description for row in result]


@cache
def _insert_head(model: type[Model]) -> tuple[str, list[Field]]:
    options, quote = model._meta, connection.ops.quote_name
    fields = [field for field in options.concrete_fields if field is not options.auto_field and not field.generated]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    return f"INSERT INTO {quote(options.db_table)} ({columns})", fields
