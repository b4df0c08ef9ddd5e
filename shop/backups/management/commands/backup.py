from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from shop.backups import dumps, objects
from shop.backups.command import FolderCommand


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
        if only != "database":
            self.stdout.write(f"New objects in {folder / 'media'}: {objects.download(folder / 'media')}")
