"""Find out whether PostgreSQL is away, once for all of a process's threads."""

import logging
import os
import threading
import time
from typing import Any

import psycopg

logger = logging.getLogger(__name__)

PING_SECONDS = 2  # The least that libpq allows for connecting.
RETURN_SECONDS = 0.3  # How long a request waits to see whether a server that was away is back.
FULL = ("too many", "connection slots", "no more connections")  # An error in connecting comes with no code.


class Ping(threading.Thread):
    """One trivial query on a connection of its own. Merely connecting would reach only a pooler."""

    def __init__(self, server: "Server") -> None:
        super().__init__(name="postgres-ping", daemon=True)
        self._server = server
        self.began = time.monotonic()
        self.met_silence = False

    def run(self) -> None:
        options: dict[str, Any] = self._server.options | {"connect_timeout": PING_SECONDS, "autocommit": True}
        try:
            with _Impatient.connect(**options) as connection:
                connection.execute("SELECT 1")
        except psycopg.Error as error:
            self.met_silence = isinstance(error, psycopg.errors.ConnectionTimeout | psycopg.errors._WaitTimeout)
            self._server.note(None if any(words in str(error) for words in FULL) else error)
        else:
            self._server.note(None)


class Server:
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self._trouble = ""
        self._ping: Ping | None = None
        self._lock = threading.Lock()

    def ping(self) -> Ping:
        """The one that is under way, or else a new one."""
        with self._lock:
            if not (self._ping and self._ping.is_alive()):
                self._ping = Ping(self)
                self._ping.start()
            return self._ping

    def trouble(self) -> str:
        """Why the server is away, or nothing if it is not."""
        if self._trouble:
            ping = self.ping()
            ping.join(max(0, ping.began + RETURN_SECONDS - time.monotonic()))
        return self._trouble

    def note(self, error: psycopg.Error | None) -> None:
        if error and not self._trouble:
            logger.error("postgres_away", extra={"error": error})
        elif self._trouble and not error:
            logger.warning("postgres_back")
        self._trouble = str(error or "")


class _Impatient(psycopg.Connection[Any]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, PING_SECONDS)
        except psycopg.errors._WaitTimeout:
            self.close()
            raise


_servers: dict[tuple[object, ...], Server] = {}
os.register_at_fork(after_in_child=_servers.clear)


def server_at(options: dict[str, Any]) -> Server:
    key = options.get("host"), options.get("port"), options.get("dbname")
    return _servers.get(key) or _servers.setdefault(key, Server(options))
