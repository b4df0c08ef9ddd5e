"""The pool's connections. None is handed out dead, and none waits for ever on a server that has hung."""

import math
import time
from typing import Any, Self

import psycopg
from psycopg.errors import IdleInTransactionSessionTimeout, ReadOnlySqlTransaction, _WaitTimeout
from psycopg_pool import ConnectionPool

from shop.infra.sockets import has_input

from .outages import server_at

SUSPECT_AFTER = 1
PING_EVERY = 3
LOOK_EVERY = 0.1


class Connection(psycopg.Connection[Any]):
    """PostgreSQL's timeouts are no use when it is frozen, and its machine still answers TCP keep-alives.

    So a query that has had no answer for a second asks whether the server answers anyone. If it does, the query is
    merely slow and goes on waiting, which lets a migration take as long as it needs.
    """

    longest_wait = math.inf  # For when this one backend has hung. Nodes set it.
    _options: dict[str, Any]

    @classmethod
    def connect(cls, conninfo: str = "", **options: Any) -> Self:
        try:
            connection = super().connect(conninfo, **options)
        except psycopg.OperationalError:
            server_at(options).ping()
            raise
        connection._options = options
        return connection

    def wait(self, gen: Any, interval: float = LOOK_EVERY, timeout: float | None = None) -> Any:
        if timeout is not None:
            return super().wait(gen, interval, timeout)
        try:
            try:
                return super().wait(gen, interval, SUSPECT_AFTER)
            except _WaitTimeout:
                pass
            return self._wait_while_the_server_answers(gen)
        except ReadOnlySqlTransaction as error:
            leave_server(self)
            raise psycopg.OperationalError(f"PostgreSQL takes no writes: {error}") from error
        except IdleInTransactionSessionTimeout as error:  # This process was frozen or starved, which is no bug.
            raise psycopg.OperationalError(f"PostgreSQL ended the transaction: {error}") from error

    def _wait_while_the_server_answers(self, gen: Any) -> Any:
        give_up_at, server = time.monotonic() + self.longest_wait, server_at(self._options)
        ping = server.ping()
        while not ping.met_silence and (now := time.monotonic()) < give_up_at:
            if now > ping.began + PING_EVERY and not ping.is_alive():
                ping = server.ping()
            try:
                return super().wait(gen, LOOK_EVERY, LOOK_EVERY)
            except _WaitTimeout:
                pass
        self.pgconn.finish()
        raise psycopg.OperationalError("PostgreSQL stopped answering.")


def check_without_round_trip(connection: psycopg.Connection) -> None:
    """An idle connection has nothing to read unless the server has said goodbye. Only then is it worth asking."""
    if has_input(connection.fileno()):
        try:
            connection.execute("")
        except psycopg.OperationalError:
            # After a restart the others are dead too, and the pool would pause for seconds between finding each.
            leave_server(connection)
            raise
    # What the server last said of itself. A node that only reads would hear of a demotion in no other way.
    if connection.pgconn.parameter_status(b"default_transaction_read_only") == b"on":
        leave_server(connection)
        raise psycopg.OperationalError("PostgreSQL takes no writes.")


def leave_server(connection: psycopg.Connection) -> None:
    """End this connection and the rest of its pool. New ones go to wherever the server's name leads now."""
    connection.pgconn.finish()
    if isinstance(pool := getattr(connection, "_pool", None), ConnectionPool):
        pool.drain()
