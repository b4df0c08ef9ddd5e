"""Send several SQL statements in one round trip.

Outside a transaction, PostgreSQL runs them as one and commits by itself: all of them happen, or none.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model
from django.db.models.sql import InsertQuery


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
    """The INSERT that `bulk_create` would send, so that a new model field needs no change here."""
    options = objects[0]._meta
    query = InsertQuery(type(objects[0]))
    fields = [field for field in options.concrete_fields if field is not options.auto_field and not field.generated]
    query.insert_values(fields, list(objects))
    [(sql, params)] = query.get_compiler(connection=connection).as_sql()
    return Statement(sql, params)


def send(*statements: Statement) -> list[tuple[Any, ...]]:
    """Returns the rows of all the statements, in order."""
    with connection.cursor() as cursor:
        cursor.execute(";\n".join(cursor.mogrify(*statement) for statement in statements))
        return [row for result in cursor.results() if result.rowcount > 0 and result.description for row in result]
