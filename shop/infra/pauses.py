"""PostgreSQL's limits on a statement and on an idle transaction are meant for nodes and workers. A person is spared.

The limit on waiting for a lock stays, since shoppers would queue behind that wait.
"""

import re
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from django.db import connections
from django.db.backends.signals import connection_created
from psycopg.pq import TransactionStatus

TIMEOUTS = ("statement_timeout", "idle_in_transaction_session_timeout")
FOR_THE_SESSION = "; ".join(f"SET {name} = 0" for name in TIMEOUTS)
FOR_THE_TRANSACTION = "; ".join(f"SET LOCAL {name} = 0" for name in TIMEOUTS)
FITS_A_TRANSACTION = re.compile(r"[\s(]*(SELECT|INSERT|UPDATE|DELETE|WITH|EXPLAIN)\b", re.IGNORECASE)  # Unlike VACUUM.

_pooled: WeakKeyDictionary[psycopg.Connection[Any], bool] = WeakKeyDictionary()


def allow_pauses() -> None:
    """On this thread's open connections, and on every one that the process takes from now on."""
    connection_created.connect(_lift)
    for connection in connections.all(initialized_only=True):
        if connection.connection:
            _lift(connection)


def is_pooled(session: psycopg.Connection[Any]) -> bool:
    """PgBouncer makes up the process id that it gives a client."""
    return session.execute("SELECT pg_backend_pid()").fetchone() != (session.info.backend_pid,)


def _lift(connection: Any, **kwargs: Any) -> None:
    session = connection.connection
    if connection.vendor != "postgresql" or session.info.transaction_status == TransactionStatus.INERROR:
        return
    if session not in _pooled:  # Django's own pool hands the same one out many times.
        _pooled[session] = is_pooled(session)
        if not _pooled[session]:
            session.execute(FOR_THE_SESSION)
    if _pooled[session] and _lift_for_one_transaction not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _lift_for_one_transaction)  # Django pops others from the end.


def _lift_for_one_transaction(execute: Callable[..., Any], sql: Any, params: Any, many: bool, context: Any) -> Any:
    """Behind a pooler, a setting of the session would pass to a shopper's request."""
    session = context["connection"].connection
    if session.info.transaction_status == TransactionStatus.IDLE:
        if not session.autocommit:
            session.execute(FOR_THE_TRANSACTION)
        elif FITS_A_TRANSACTION.match(str(sql)):
            with session.transaction():
                session.execute(FOR_THE_TRANSACTION)
                return execute(sql, params, many, context)
    return execute(sql, params, many, context)
