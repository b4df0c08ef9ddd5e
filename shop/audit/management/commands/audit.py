import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from shop.audit.report import audit
from shop.sales.models import Sale


class Command(BaseCommand):
    help = "Recount from the rows. Exits with 1, and lists the differences, if stock, limits or money do not add up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--sale", metavar="SLUG", help="one sale only")
        parser.add_argument("--told", metavar="FILE", help="compare the rows with these order ids; - is standard input")

    def handle(self, *args: Any, sale: str | None, told: str | None, **options: Any) -> None:
        sales = Sale.objects.filter(slug=sale) if sale else Sale.objects.all()
        if sale and not sales.exists():
            raise CommandError(f"There is no sale with the slug {sale!r}.", returncode=2)
        report = audit(sales, told=_read_ids(told) if told else None)

        for name, counts in {"Orders": report.orders, "Units": report.units}.items():
            self.stdout.write(f"{name}: {', '.join(f'{count} {kind}' for kind, count in counts.items()) or 'none'}")
        for line in report.notes + report.differences:
            self.stdout.write(line)
        if report.differences:
            raise CommandError(f"The audit failed. Differences: {len(report.differences)}.")
        self.stdout.write("The audit is clean.")


def _read_ids(path: str) -> list[str]:
    try:
        return (sys.stdin.read() if path == "-" else Path(path).read_text("utf-8-sig")).lower().split()
    except (OSError, UnicodeError) as error:
        raise CommandError(f"--told: {error}", returncode=2) from error
