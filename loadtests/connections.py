"""How many connections the web nodes hold to PostgreSQL."""

import threading
from contextlib import suppress
from statistics import fmean
from typing import Self

import psycopg

COUNT = "SELECT count(*), count(*) FILTER (WHERE state != 'idle') FROM pg_stat_activity WHERE application_name = 'web'"


class ConnectionWatch:
    """In a `with` block, counts those that are open, and those in a statement or a transaction."""

    def __init__(self, database_url: str) -> None:
        self.peak = 0
        self._in_use: list[int] = []
        self._url, self._done = database_url, threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()

    @property
    def mean_in_use(self) -> float:
        return fmean(self._in_use or [0])

    def _watch(self) -> None:
        while not self._done.wait(0.1):
            with suppress(psycopg.OperationalError), psycopg.connect(self._url, autocommit=True) as database:
                while not self._done.wait(0.1):
                    [(opened, in_use)] = database.execute(COUNT)
                    self.peak = max(self.peak, opened)
                    self._in_use.append(in_use)
