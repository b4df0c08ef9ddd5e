import json
from dataclasses import asdict
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from shop.infra.locks import LockUnavailable, store


class Command(BaseCommand):
    help = "List the Redis locks that are held, or force one open."
    requires_system_checks = []  # It is wanted when other things are broken.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", nargs="?", choices=["list", "release"], default="list")
        parser.add_argument("name", nargs="?", help="the lock to force open, or the start of the names to list")
        parser.add_argument("--json", action="store_true", help="list as JSON")

    def handle(self, *args: Any, action: str, name: str | None, **options: Any) -> None:
        try:
            if action == "release":
                self._release(name)
            else:
                self._list(name or "", as_json=options["json"])
        except LockUnavailable as error:
            raise CommandError(error) from error

    def _list(self, prefix: str, *, as_json: bool) -> None:
        names = [name for name in store.held_names() if name.startswith(prefix)]
        holders = {name: holder for name in names if (holder := store.holder(name))}
        if as_json:
            self.stdout.write(json.dumps([{"name": name, **asdict(holder)} for name, holder in holders.items()]))
        elif holders:
            heading = ["NAME", "HOLDER", "TOKEN", "HELD", "LEFT", "WAITING"]
            self._table([heading, *(_row(name, holder) for name, holder in holders.items())])
        else:
            self.stdout.write("No lock is held.")

    def _table(self, rows: list[list[str]]) -> None:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())

    def _release(self, name: str | None) -> None:
        if not name:
            raise CommandError("Say which lock to force open: locks release NAME")
        # By the holder's id, so that a lock which has just changed hands is left alone.
        holder = store.holder(name)
        if not holder:
            raise CommandError(f"The lock {name!r} is not held.")
        if not store.release(name, holder.id):
            raise CommandError(f"The lock {name!r} was released meanwhile. Nothing was changed.")
        self.stdout.write(f"Forced {name!r} open. It was held by {holder.process} with token {holder.token}.")


def _row(name: str, holder: store.Holder) -> list[str]:
    shown = name if name.isprintable() else repr(name)
    times = [f"{seconds:.1f} s" for seconds in (holder.held_for, holder.lease_left)]
    return [shown, holder.process, str(holder.token), *times, str(holder.waiters)]
