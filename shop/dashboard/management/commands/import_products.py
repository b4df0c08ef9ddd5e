import sys
from argparse import ArgumentParser
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError

from shop.catalog.importing import BadFile, BadRows, plan_import, read_file, write_plan
from shop.catalog.importing.limits import MOST_MEGABYTES
from shop.dashboard.currency import check_currency


class Command(BaseCommand):
    help = "Add and update products by SKU from a CSV or XLSX file: every row, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="with the columns sku, name, variant, description and price; - is stdin")
        parser.add_argument("--dry-run", action="store_true", help="check it and count, but change nothing")
        parser.add_argument("--encoding", default="", help="of a CSV file that is not Unicode, such as cp1258")
        parser.add_argument("--sheet", default="", help="of a workbook that has products on several")

    def handle(self, *args: Any, file: str, dry_run: bool, encoding: str, sheet: str, **options: Any) -> None:
        check_currency()
        try:
            with _open(file) as opened:
                plan = plan_import(read_file(opened, encoding=encoding, sheet=sheet))
            if not dry_run:
                write_plan(plan)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror or error}.") from error
        except BadFile as error:
            problems = error.problems if isinstance(error, BadRows) else []
            raise CommandError("\n".join([f"{error} Nothing was changed.", *map(str, problems)])) from error
        for note in plan.notes:
            self.stderr.write(note, self.style.WARNING)
        self.stdout.write(f"{'Dry run' if dry_run else 'Imported'}: {plan.summary}.")


def _open(name: str) -> IO[bytes]:
    file = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    return file if file.seekable() else BytesIO(file.read((MOST_MEGABYTES + 1) * 2**20))
