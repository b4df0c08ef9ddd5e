from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from shop.infra.storage import StorageUnavailable

from . import BackupError


class FolderCommand(BaseCommand):
    """What `backup` and `restore` share."""

    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--only", choices=["database", "media"])

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except StorageUnavailable as error:
            raise CommandError(f"The bucket cannot be used: {error}") from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
