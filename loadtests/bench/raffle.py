"""Draw a great raffle and make its winners' holds, through real workers, while another sale goes on selling."""

import argparse
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import batched
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from deploy.local.places import COMMAND

from .buyers import rush
from .rig import Rig, temporary_rig

GOAL_SECONDS, LONGEST_SECONDS = 30, 180
ALONE_SECONDS = 5
SIZES = 4


class Times(NamedTuple):
    drawn: float
    held: float


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench raffle", description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000, help="(%(default)s)")
    parser.add_argument("--winners", type=int, default=1000, help=f"over {SIZES} offers (%(default)s)")
    parser.add_argument("--buyers", type=int, default=20_000, help="in the other sale (%(default)s)")
    options = parser.parse_args(arguments)
    if options.buyers < 1 or options.winners % SIZES or not 0 < options.winners <= options.entries:
        parser.error(f"--winners must be a multiple of {SIZES}, at most --entries, and like --buyers above 0")
    with temporary_rig(buyers=options.buyers) as rig:
        return _measure(rig, options.entries, options.winners)


def _measure(rig: Rig, entries: int, winners: int) -> int:
    raffle, other = rig.sale(offers=SIZES, stock=winners // SIZES), rig.sale()
    print(f"Writing {entries} accounts and their entries …", flush=True)
    sale_id = _fill(raffle.sale, entries)
    alone = rig.rush(other, seconds=ALONE_SECONDS)
    with ThreadPoolExecutor(1) as threads:
        watch = threads.submit(_close_and_watch, sale_id, winners)
        during = rush(rig.port, other, rig.buyers, at_once=32, until=watch.done)
    times, is_clean = watch.result(), rig.audit(raffle, []) and rig.audit(other, [alone, during])

    print(f"From the close of entries: drawn after {times.drawn:.1f} s, {winners} holds after {times.held:.1f} s.")
    print(f"The other sale meanwhile: {dict(during.answers)} by status, p99 {during.milliseconds(99):.0f} ms,", end=" ")
    print(f"{during.rate_of(201):.0f} orders a second against {alone.rate_of(201):.0f} before.")
    print("Both audits are clean." if is_clean else "\n".join(rig.problems))
    print(f"The aim is {GOAL_SECONDS} s at most.")
    return int(not is_clean or set(during.answers) != {201} or times.held > GOAL_SECONDS)


def _fill(slug: str, entries: int) -> int:
    """The rows that entering would leave, written in bulk."""
    from shop.demo.people import create_people
    from shop.entries.drawing import draw_of
    from shop.entries.models import Entry, State
    from shop.sales.models import Sale

    Sale.objects.filter(slug=slug).update(draws_at=timezone.now() + timedelta(days=1), limit=1)
    sale = Sale.objects.get(slug=slug)
    draw_of(sale.pk)
    offers, people = list(sale.offers.all()), create_people([f"entrant-{n}@example.com" for n in range(entries)])
    rows = (
        Entry(sale=sale, offer=offers[number % SIZES], customer=person, ticket=uuid.uuid4(), state=State.ENTERED)
        for number, person in enumerate(people)
    )
    for batch in batched(rows, 5000):
        Entry.objects.bulk_create(batch)
    return sale.pk


def _close_and_watch(sale_id: int, winners: int) -> Times:
    from shop.entries.models import Draw
    from shop.orders.models import Order
    from shop.sales.models import Sale

    Sale.objects.filter(pk=sale_id).update(draws_at=timezone.now())
    began, moments = time.monotonic(), []
    is_drawn = Draw.objects.filter(pk=sale_id, drawn_at__isnull=False).exists
    try:
        for is_done in (is_drawn, lambda: Order.objects.filter(sale=sale_id).held().count() == winners):
            while not is_done() and time.monotonic() - began < LONGEST_SECONDS:
                time.sleep(0.2)
            moments.append(time.monotonic() - began)
    finally:
        connection.close()
    return Times(*moments)
