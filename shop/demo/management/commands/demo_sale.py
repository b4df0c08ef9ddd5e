import json
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import IntegrityError, transaction
from django.utils import timezone

from shop.access.codes import MOST_AT_A_TIME, make_codes
from shop.catalog.models import Product
from shop.demo import PASSWORD, require_demo_mode
from shop.demo.people import create_people, sign_in
from shop.demo.pricing import add_pricing_options, save_pricing
from shop.demo.sales import put_up
from shop.inventory.models import MOST_UNITS
from shop.sales.models import FASTEST_QUEUE, LONG_AGO, LONGEST_HOLD, LONGEST_TURN, SLOWEST_QUEUE, Sale

YEAR = 365 * 24 * 60 * 60


class Command(BaseCommand):
    help = (
        "Make a sale and signed-in buyers for it, and print them as JSON. "
        f"Buyer N can also sign in as SLUG-N@example.com with the password {PASSWORD}."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--slug", required=True, type=_slug)
        parser.add_argument("--stock", required=True, type=_between(0, MOST_UNITS), help="units of each offer")
        parser.add_argument("--offers", default=1, type=_between(1, 1000), help="separate products")
        parser.add_argument("--limit", default=1, type=_between(1, MOST_UNITS), help="for each customer and product")
        parser.add_argument("--hold", default=600, type=_between(1, LONGEST_HOLD), help="seconds")
        parser.add_argument("--buyers", default=0, type=_between(0, 1_000_000))
        parser.add_argument("--starts-in", default=0, type=_between(-YEAR, YEAR), help="seconds")
        parser.add_argument("--queue-rate", type=_rate, help="admissions a second; gives the sale a waiting room")
        parser.add_argument("--turn", default=120, type=_between(1, LONGEST_TURN), help="seconds to order in")
        parser.add_argument("--challenge", action="store_true", help="ask for one before joining the queue")
        parser.add_argument("--draft", action="store_true", help="do not publish it")
        parser.add_argument(
            "--access-codes", metavar="N", type=_between(0, MOST_AT_A_TIME), help="it needs a code: make N of them"
        )
        parser.add_argument("--waitlist", action="store_true", help="an offered unit is held for --hold seconds")
        parser.add_argument(
            "--raffle", metavar="SECONDS", type=_between(1, YEAR), help="take entries for this long, and then draw"
        )
        add_pricing_options(parser)

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        require_demo_mode()
        if options["challenge"] and not options["queue_rate"]:
            raise CommandError("--challenge needs a waiting room. Give --queue-rate too.")
        if options["raffle"] and options["queue_rate"]:
            raise CommandError("--raffle has no waiting room. Leave out --queue-rate.")
        count, made = options["access_codes"], {}
        skus = [f"{slug.upper()}-{number}" for number in range(1, options["offers"] + 1)]
        try:
            with transaction.atomic():
                buyers = create_people([f"{slug}-{number}@example.com" for number in range(1, options["buyers"] + 1)])
                starts_at = timezone.now() + timedelta(seconds=options["starts_in"])
                sale = Sale.objects.create(
                    name=f"Demo sale {slug}",
                    slug=slug,
                    starts_at=starts_at,
                    published_at=None if options["draft"] else LONG_AGO,
                    draws_at=starts_at + timedelta(seconds=options["raffle"]) if options["raffle"] else None,
                    has_waitlist=options["waitlist"],
                    offer_seconds=options["hold"],
                    needs_code=count is not None,
                    limit=options["limit"],
                    hold_seconds=options["hold"],
                    queue_rate=options["queue_rate"],
                    turn_seconds=options["turn"],
                    asks_challenge=options["challenge"],
                )
                save_pricing(sale, options)
                if count is not None:
                    made["codes"] = make_codes(sale, count)
                price = options["price"]
                for sku in skus:
                    product = Product.objects.create(name=f"Demo product {sku}")
                    put_up(sale, product, sku=sku, price=price, list_price=max(price, 4999), units=options["stock"])
        except IntegrityError as error:
            raise CommandError(
                f"--slug {slug} is taken, by a sale or by its SKUs or buyers. Choose another."
            ) from error
        self.stdout.write(json.dumps({"sale": slug, "skus": skus, "tokens": sign_in(buyers), **made}))


def _slug(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9_-]{1,50}", text):
        raise ArgumentTypeError("must be 1 to 50 lower-case letters, digits, hyphens or underscores")
    return text


def _rate(text: str) -> float:
    with suppress(ValueError):
        if SLOWEST_QUEUE <= float(text) <= FASTEST_QUEUE:
            return float(text)
    raise ArgumentTypeError(f"must be a number from {SLOWEST_QUEUE} to {FASTEST_QUEUE}")


def _between(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return whole_number
