import io
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from shop.catalog.listing import export_rows
from shop.dashboard.currency import check_currency
from shop.infra.spreadsheets import csv_lines


class Command(BaseCommand):
    help = "Write the catalogue to standard output, as CSV in UTF-8."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bom", action="store_true", help="begin with the mark that Excel needs to see UTF-8")

    def handle(self, *args: Any, bom: bool, **options: Any) -> None:
        check_currency()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # Whatever the terminal's locale is.
        for line in csv_lines(export_rows(), bom=bom):
            self.stdout.write(line, ending="")
