"""A migration takes all of its tables' locks together, so that it cannot deadlock with a request.

Left alone, it would hold one table while it waited for the next. Requests that have the second and want the first
pile up behind it meanwhile, and PostgreSQL ends one of them, or the migration.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.db import OperationalError, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations import Migration

ALTERED, POINTED_AT = "ACCESS EXCLUSIVE", "SHARE ROW EXCLUSIVE"
SHORT_WAIT = "50ms"  # Far less than the second after which PostgreSQL looks for a deadlock.
ATTEMPTS, PAUSE_SECONDS = 100, 0.2


class LockTogether:
    """For `connection.execute_wrapper`. It locks just before the first statement that names one of the tables."""

    def __init__(self, connection: BaseDatabaseWrapper) -> None:
        self.connection = connection
        self.modes: dict[str, str] = {}  # By table.

    def expect(self, migration: Migration | None) -> None:
        modes = tables_of(migration) if migration and migration.atomic else {}
        self.modes = {}
        if len(modes) > 1:
            existing = self.connection.introspection.table_names()
            self.modes = {self.connection.ops.quote_name(name): modes[name] for name in modes if name in existing}

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if len(self.modes) > 1 and self.connection.in_atomic_block and any(name in str(sql) for name in self.modes):
            modes, self.modes = self.modes, {}
            self._lock(modes)
        return execute(sql, *arguments)

    def _lock(self, modes: dict[str, str]) -> None:
        """Wait for one while holding none. If another is busy, let go, and wait for that one first."""
        first = next(iter(modes))
        with self.connection.cursor() as cursor:
            (usual_wait,) = cursor.execute("SHOW lock_timeout").fetchone()
            for attempts_left in reversed(range(ATTEMPTS)):
                table = first
                try:
                    with transaction.atomic(self.connection.alias):  # Undoing a savepoint frees its locks.
                        for table in sorted(modes, key=lambda name: name != first):
                            cursor.execute(f"LOCK TABLE {table} IN {modes[table]} MODE")
                            cursor.execute("SELECT set_config('lock_timeout', %s, true)", [SHORT_WAIT])
                        cursor.execute("SELECT set_config('lock_timeout', %s, true)", [usual_wait])
                    return
                except OperationalError:
                    if table == first or not attempts_left:
                        raise
                first = table
                time.sleep(PAUSE_SECONDS)


def tables_of(migration: Migration) -> dict[str, str]:
    """With the lock that each needs. Those of `RunSQL` and `RunPython` cannot be known."""
    pointed_at: dict[str, str] = {}
    altered: dict[str, str] = {}
    for operation in migration.operations:
        fields = [field for _, field in getattr(operation, "fields", ())]
        for field in (*fields, getattr(operation, "field", None)):
            if relation := getattr(field, "remote_field", None):
                pointed_at |= dict.fromkeys(_table(str(relation.model)), POINTED_AT)
        if name := getattr(operation, "model_name", None):
            altered |= dict.fromkeys(_table(f"{migration.app_label}.{name}"), ALTERED)
    return pointed_at | altered


def _table(label: str) -> Iterator[str]:
    with suppress(LookupError, ValueError):  # The model has left the code since.
        yield apps.get_model(label)._meta.db_table
