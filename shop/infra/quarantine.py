"""A restored database is kept from the outside world until an operator lifts this. See docs/backup.md.

It is an empty table of no model's, so that it can be there before the dump is loaded.
"""

from django.db import connection

TABLE = "quarantine"


def is_quarantined() -> bool:
    with connection.cursor() as cursor:
        return bool(cursor.execute("SELECT to_regclass(%s) IS NOT NULL", [TABLE]).fetchone()[0])


def begin() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE IF NOT EXISTS {TABLE} ()")


def lift() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {TABLE}")
