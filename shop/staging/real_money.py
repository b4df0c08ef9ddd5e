"""Staging stays off a real shop's database, where anyone could then buy with no money, and mail would be lost."""

from typing import Any

from django.core.management import CommandError
from django.db.backends.base.base import BaseDatabaseWrapper

# Plain SQL, since it also runs before `migrate`, on any release's tables. An open payment counts: it may yet be paid.
HAS_PAYMENTS = "SELECT to_regclass('payments_payment') IS NOT NULL"
HAS_REAL_ONES = """
    SELECT EXISTS (
        SELECT FROM payments_payment AS payment
        WHERE gateway != 'demo' AND (to_jsonb(payment) ->> 'is_test') IS DISTINCT FROM 'true'
    )
"""

_checked: set[str] = set()


class RealShop(CommandError, RuntimeError):
    """Both, so that manage.py and Gunicorn print one line and no traceback."""

    def __init__(self) -> None:
        super().__init__("STAGING_MODE is on, but this database has taken real money. Give staging one of its own.")


def refuse_real_money(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if all(cursor.execute(question).fetchone()[0] for question in (HAS_PAYMENTS, HAS_REAL_ONES)):
            raise RealShop


def refuse_on_first_connection(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Not as a start step: workers and commands run none, and nor does a node that starts while PostgreSQL is away."""
    if connection.alias not in _checked:
        try:
            refuse_real_money(connection)
        except BaseException:
            connection.close()  # Or the next query would go ahead on it.
            raise
        _checked.add(connection.alias)
