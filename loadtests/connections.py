"""How many connections the web nodes hold to PostgreSQL."""

import threading
from contextlib import suppress
from typing import Self

import psycopg


class ConnectionWatch:
    """In a `with` block, keeps the highest count in `peak`."""

    def __init__(self, database_url: str) -> None:
        self.peak = 0
        self._url, self._done = database_url, threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        count = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'web'"
        while not self._done.wait(0.5):
            with suppress(psycopg.OperationalError), psycopg.connect(self._url, autocommit=True) as database:
                while not self._done.wait(0.25):
                    self.peak = max(self.peak, *next(database.execute(count)))
