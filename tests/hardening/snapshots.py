"""Every row of the database at one moment: to see whether a request changed any, and to put them back."""

from functools import cache

from django.db import connection, transaction

from tests.support.emptying import MADE_BY_MIGRATE


@cache
def _tables():
    return sorted(set(connection.introspection.django_table_names()) - MADE_BY_MIGRATE)


def take_snapshot():
    """Each table's rows as JSON."""
    columns = ", ".join(f'(SELECT json_agg(r ORDER BY r::text)::text FROM "{table}" r)' for table in _tables())
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns}")
        return dict(zip(_tables(), cursor.fetchone(), strict=True))


def restore(snapshot):
    """Returns the tables that had changed."""
    changed = {table for table, rows in take_snapshot().items() if rows != snapshot[table]}
    if changed:
        with transaction.atomic(), connection.cursor() as cursor:
            for table in changed:
                cursor.execute(f'DELETE FROM "{table}"')
                rows = f'SELECT * FROM json_populate_recordset(NULL::"{table}", %s)'
                cursor.execute(f'INSERT INTO "{table}" {rows}', [snapshot[table]])
    return changed
