from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from shop.backups import dumps, objects
from shop.backups.command import FolderCommand
from shop.infra import quarantine
from shop.preparing.starting import run_start_steps


class Command(FolderCommand):
    help = "Fill an empty database, and what the bucket lacks, from a backup. The shop is then in quarantine."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dump", metavar="NAME", help="a dump in the folder; the default is the newest")

    def handle(self, *args: Any, folder: Path, only: str | None, dump: str | None, **options: Any) -> None:
        chosen = None if only == "media" else _choose(folder, dump)
        if chosen:
            dumps.require_own_session()
            dumps.require_empty_database()
        if only != "database" and not (folder / "media").is_dir():
            raise CommandError(f"There is no folder {folder / 'media'}. To go without, add --only=database.")
        quarantine.begin()  # Also for the bucket alone, which follows a pg_restore by hand.
        # The bucket first, so that after a failure in either the same command can be run again.
        if only != "database":
            self.stdout.write(f"Objects put back in the bucket: {objects.upload(folder / 'media')}")
        if chosen:
            dumps.load(chosen)
            self.stdout.write(f"Restored {chosen}.")
        self.stdout.write("Sales are paused, and nothing goes out until `quarantine lift`. See docs/backup.md.")
        run_start_steps()


def _choose(folder: Path, name: str | None) -> Path:
    found = [folder / name] if name else dumps.in_folder(folder)
    if not (found and found[-1].is_file()):
        raise CommandError(f"There is no {name or 'dump'} in {folder}.")
    return found[-1]
