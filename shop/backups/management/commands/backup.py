from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import Error
from django.utils import timezone

from shop.backups import dumps, objects
from shop.backups.command import FolderCommand
from shop.backups.models import LastBackup


class Command(FolderCommand):
    help = "Add a dump of the database, and the bucket's new objects, to a folder. Safe in the middle of a sale."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--keep", type=int, metavar="N", help="then delete all but the newest N dumps")

    def handle(self, *args: Any, folder: Path, only: str | None, keep: int | None, **options: Any) -> None:
        if keep is not None and keep < 1:
            raise CommandError("--keep must be 1 or more.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The database first: a file is stored before the row that names it.
        if only != "media":
            self.stdout.write(f"Dumped the database to {dumps.dump(folder)}")
            for old in dumps.in_folder(folder)[:-keep] if keep else []:
                old.unlink()
        if dumped_at := dumps.newest_time(folder):  # Also one that pg_dump has put there by itself, as under compose.
            self._record(LastBackup.Part.DATABASE, dumped_at)
        if only != "database":
            self.stdout.write(f"New objects in {folder / 'media'}: {objects.download(folder / 'media')}")
            self._record(LastBackup.Part.MEDIA, timezone.now())

    def _record(self, part: str, taken_at: datetime) -> None:
        try:
            LastBackup.objects.get_or_create(part=part, defaults={"taken_at": taken_at})
            LastBackup.objects.filter(part=part, taken_at__lt=taken_at).update(taken_at=taken_at)
        except Error as error:  # As on a replica, or before this release's migrations. The backup itself is good.
            self.stderr.write(f"Monitors will not hear of this backup: {str(error).splitlines()[0]}")
