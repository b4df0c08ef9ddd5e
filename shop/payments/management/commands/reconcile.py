from argparse import ArgumentTypeError
from datetime import UTC, datetime
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from shop.catalog.money import format_money
from shop.payments.gateways import GatewayError
from shop.payments.reconciling import reconcile
from shop.payments.unmatched_charges import refund_unmatched, unmatched_charges


class Command(BaseCommand):
    help = (
        "Bring payments in line with the gateway, as after a restore. "
        "Lists the charges that belong to no order, and exits with 1 if there are any."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--since", required=True, type=_time, help="charges started from then on; UTC by default")
        parser.add_argument("--refund", nargs="+", default=[], metavar="REFERENCE", help="refund these listed charges")

    def handle(self, *args: Any, since: datetime, refund: list[str], **options: Any) -> None:
        try:
            reconcile(since=since)
            unmatched = {charge.reference: charge for charge in unmatched_charges(since=since)}
            if unlisted := sorted(set(refund) - unmatched.keys()):
                raise CommandError(f"Nothing was refunded. Not in the list: {', '.join(unlisted)}", returncode=2)
            for reference in dict.fromkeys(refund):
                refund_unmatched(unmatched.pop(reference))
                self.stderr.write(f"Refunded {reference}")
        except GatewayError as error:
            raise CommandError(f"The gateway failed: {error}", returncode=2) from error
        for reference, charge in unmatched.items():
            self.stdout.write(f"{reference}\t{format_money(charge.kept, charge.currency)}")
        if unmatched:
            raise CommandError(f"Charges that belong to no order: {len(unmatched)}. Refund them with --refund.")
        self.stderr.write("Every charge has its order.")


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError("must be a date or a time, such as 2030-01-31 or 2030-01-31T23:00") from None
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    if not datetime(2000, 1, 1, tzinfo=UTC) <= time <= datetime.now(UTC):
        raise ArgumentTypeError("must be between the year 2000 and now")
    return time
