"""The provider's own database: one SQLite file, used by one thread at a time."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

type Row = dict[str, Any]


class Records:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = threading.RLock()
        self._database = sqlite3.connect(folder / "records.sqlite3", check_same_thread=False, autocommit=True)
        self._database.row_factory = sqlite3.Row
        self._database.executescript(Path(__file__).with_name("schema.sql").read_text())

    def run(self, sql: str, **values: Any) -> list[Row]:
        with self._lock:
            return [dict(row) for row in self._database.execute(sql, values)]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            self.run("BEGIN IMMEDIATE")
            try:
                yield
                self.run("COMMIT")
            finally:
                if self._database.in_transaction:
                    self.run("ROLLBACK")
