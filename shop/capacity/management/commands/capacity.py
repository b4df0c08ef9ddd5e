import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from shop.capacity import answers
from shop.capacity.forms import CrowdQuestion, LoadQuestion

FIELDS = LoadQuestion.base_fields | CrowdQuestion.base_fields


class Command(BaseCommand):
    help = "Say how a fleet fares under a load. With --shoppers, say what fleet a crowd needs. See docs/performance.md."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        for name, field in FIELDS.items():
            default = "" if field.initial is None or name == "shoppers" else f" ({field.initial:,})"
            parser.add_argument(_flag(name), metavar="N", help=f"{field.label}{default}".replace("%", "%%"))
        parser.add_argument("--bench", metavar="FILE", help="take the service time from the JSON of ./dev bench")

    def handle(self, *args: Any, bench: str | None, **options: Any) -> None:
        given = {name: options[name] for name in FIELDS if options[name] is not None}
        kind = CrowdQuestion if "shoppers" in given else LoadQuestion
        if stray := given.keys() - kind.base_fields.keys():
            how = "does not go with" if kind is CrowdQuestion else "needs"
            raise CommandError(f"{_flag(min(stray))} {how} --shoppers.")
        if {"rate", "utilisation"} <= given.keys():
            raise CommandError("Give --rate or --utilisation, and not both.")

        question = kind((_measured(Path(bench)) if bench else {}) | given)
        if not question.is_valid():
            raise CommandError("\n".join(f"{_flag(name)}: {errors[0]}" for name, errors in question.errors.items()))
        answer = answers.for_crowd(question) if isinstance(question, CrowdQuestion) else answers.under_load(question)
        self.stdout.write(f"Each request takes {question.cleaned_data['service_ms']:g} ms on average.\n\n")
        for row in (answer.heading, *answer.rows):
            self.stdout.write("".join(f"{cell:<24}" for cell in row).rstrip())
        for warning in answer.warnings:
            self.stdout.write(f"\n{warning}")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _measured(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())["planner"][settings.CHECKOUT_STRATEGY])
    except OSError as error:
        raise CommandError(f"--bench: {error}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise CommandError(f"--bench: {path} is no report of ./dev bench on {settings.CHECKOUT_STRATEGY}.") from error
