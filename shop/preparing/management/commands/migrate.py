from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from shop.preparing.migration_locks import LockTogether


class Command(migrate.Command):
    """Django's own, made safe to run under traffic."""

    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        self.locks = LockTogether(connection)
        with connection.execute_wrapper(self.locks):
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        self.locks.expect(migration if action.endswith("apply_start") and not fake else None)
        super().migration_progress_callback(action, migration, fake)
