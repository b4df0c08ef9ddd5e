import sys
from argparse import ArgumentParser, ArgumentTypeError
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError

from shop.catalog.importing import BadFile, BadRows, Question, plan_import, read_file, write_plan
from shop.catalog.importing.columns import LABELS
from shop.catalog.importing.limits import MOST_MEGABYTES
from shop.dashboard.currency import check_currency


class Command(BaseCommand):
    help = "Add and update products by SKU from a CSV or XLSX file: every row, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="this shop's export, another's, or a list with the same columns; - is stdin")
        parser.add_argument("--dry-run", action="store_true", help="check it and count, but change nothing")
        parser.add_argument("--encoding", default="", help="of a CSV file that is not Unicode, such as cp1258")
        parser.add_argument("--sheet", default="", help="of a workbook that has products on several")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_answer,
            metavar="NAME=TITLE",
            help=f"which column is the {', '.join(LABELS)}: its title, its number as #3, or nothing for none",
        )
        parser.add_argument("--skip-bad-rows", action="store_true", help="list them, and import the others")

    def handle(self, *args: Any, file: str, dry_run: bool, column: list[tuple[str, str]], **options: Any) -> None:
        how = {name: options[name] for name in ("encoding", "sheet", "skip_bad_rows")}
        check_currency()
        try:
            with _open(file) as opened:
                plan = plan_import(read_file(opened, columns=dict(column), **how))
            if not dry_run:
                write_plan(plan)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror or error}.") from error
        except Question as error:
            answers = " ".join(f"--column '{name}=TITLE'" for name in error.header.doubts)
            advice = f"Answer with {answers}, or leave the title out for none."
            raise CommandError(f"{error} Nothing was changed.\n{advice}") from error
        except BadFile as error:
            problems = error.problems if isinstance(error, BadRows) else []
            raise CommandError("\n".join([f"{error} Nothing was changed.", *map(str, problems)])) from error
        for note in plan.notes:
            self.stderr.write(note, self.style.WARNING)
        self.stdout.write(f"{'Dry run' if dry_run else 'Imported'}: {plan.summary}.")


def _answer(text: str) -> tuple[str, str]:
    name, equals, title = text.partition("=")
    if not equals or (name := name.strip().lower()) not in LABELS:
        raise ArgumentTypeError(f"write NAME=TITLE, where NAME is one of {', '.join(LABELS)}")
    return name, title.strip()


def _open(name: str) -> IO[bytes]:
    file = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    return file if file.seekable() else BytesIO(file.read((MOST_MEGABYTES + 1) * 2**20))
