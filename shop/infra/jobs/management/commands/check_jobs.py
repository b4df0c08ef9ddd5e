from typing import Any

from django.core.management import BaseCommand, CommandError

from shop.infra.jobs.health import trouble


class Command(BaseCommand):
    help = "Exit with 1, and say which, if any scheduled job is stalled or keeps failing."

    def handle(self, *args: Any, **options: Any) -> None:
        if found := trouble():
            raise CommandError(found)
        self.stdout.write("Jobs are on time.")
