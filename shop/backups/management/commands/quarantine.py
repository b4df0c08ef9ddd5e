from typing import Any

from django.core.management import BaseCommand, CommandParser

from shop.infra import quarantine
from shop.preparing.starting import run_start_steps


class Command(BaseCommand):
    help = "In quarantine, as after a restore, sales are paused and no job, mail, payment or refund runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", nargs="?", choices=["status", "begin", "lift"], default="status")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "begin":
            quarantine.begin()
            run_start_steps()
        elif action == "lift":
            quarantine.lift()
        if quarantine.is_quarantined():
            self.stdout.write("In quarantine: nothing goes out.")
        else:
            self.stdout.write("Not in quarantine. Resume any paused sale in its control room.")
