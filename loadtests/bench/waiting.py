"""While 100,000 wait: how old the place on a page is, and what Python does for each shopper who is let in."""

import argparse
import asyncio
import contextlib
import time
from bisect import bisect_right
from itertools import batched
from statistics import median

import uvloop

from deploy.local import application
from deploy.local.errors import DevError
from deploy.local.places import COMMAND
from loadtests.management import Management
from loadtests.midnight.night import Night
from loadtests.midnight.shopper import LONGEST_DRAW_SECONDS, Shopper
from loadtests.site import Site
from shop.infra.open_files import allow_open_files
from shop.infra.redis import state_redis

from .rig import PLENTY, temporary_rig

OLDEST_SECONDS, MOST_REQUESTS = 5, 5


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench waiting", description=__doc__)
    parser.add_argument("--waiting", type=int, default=100_000, help="in the line (%(default)s)")
    parser.add_argument("--pages", type=int, default=10_000, help="of those have a page open (%(default)s)")
    parser.add_argument("--seconds", type=int, default=30, help="to watch, once all have joined (%(default)s)")
    options = parser.parse_args(arguments)
    # Half of the pages are at the front, and 20 a second are let in, also while the draw is being read.
    fewest = 50 * (options.seconds + LONGEST_DRAW_SECONDS)
    if options.seconds < 1 or not fewest <= options.pages <= options.waiting:
        parser.error(f"--seconds must be 1 or more, and --pages from {fewest} up to --waiting")
    allow_open_files(65536)

    with temporary_rig(buyers=1) as rig:
        night = Night(
            Site.local(rig.port), Management(application.environment(rig.stack)), stock=PLENTY, buyers=options.pages
        )
        admission = _add_bystanders(night.sale.sale, options.waiting - options.pages)
        ages, requests, let_in = uvloop.run(_watch(night, admission, options.seconds))

    each = 1 + requests / max(let_in, 1)
    print("", *night.table(), *night.failures, sep="\n")
    print(f"\n{options.waiting} in line, of whom {options.pages} had a page open: half at the front, half at the back.")
    print(f"The oldest place on any page: {median(ages):.1f} s as a rule, and {max(ages):.1f} s at worst.")
    print(f"In {options.seconds} s, {let_in} were let in and Python saw {requests} requests.", end=" ")
    print(f"With their join, that is {each:.1f} for each, from the queue to the order.")
    print(f"The aims are {OLDEST_SECONDS} s and {MOST_REQUESTS} requests at most.")
    return int(bool(night.failures) or not let_in or max(ages) > OLDEST_SECONDS or each > MOST_REQUESTS)


def _add_bystanders(slug: str, count: int) -> str:
    """Behind those who will draw a lot. Like them, they ask for nothing until their turn. Returns the state's key."""
    from shop.sales.models import Sale  # Only once Django is set up.
    from shop.waiting.line import keys

    line, admission, *_ = keys(Sale.objects.get(slug=slug).id)
    for arrivals in batched(range(1, count + 1), 10_000):
        state_redis().zadd(line, {str(-each): each for each in arrivals})
    state_redis().hset(admission, "arrivals", count)
    return admission


async def _watch(night: Night, admission: str, seconds: int) -> tuple[list[float], int, int]:
    """The age of the oldest place at each glance, Python's requests, and how many were let in."""

    async def shop(shopper: Shopper) -> str:
        await shopper.join()
        await shopper.wait_for_turn()
        await shopper.buy()
        return "ordered"

    playing = asyncio.create_task(night.play(shop))
    while not (playing.done() or night.failures or all(each.placed_at for each in night.shoppers)):
        await asyncio.sleep(0.5)
    servings, times, ages = list[int](), list[float](), list[float]()
    requests, ends = night.traffic.past_the_cache.total(), time.monotonic() + seconds
    while (now := time.monotonic()) < ends:
        servings.append(int(state_redis().hget(admission, "serving") or 0))
        times.append(now)
        heard = min(
            (each.queue["serving"] for each in night.shoppers if each.place.get("state") == "waiting"), default=0
        )
        # A place is as old as the first glance at which it was no longer true.
        ages.append(now - [*times, now][bisect_right(servings, heard)])
        await asyncio.sleep(0.1)
    requests = night.traffic.past_the_cache.total() - requests
    playing.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await playing
    if servings[-1] > sum(each.rank is not None and each.rank[0] == 0 for each in night.shoppers):
        raise DevError("the pages at the front ran out, so some who were let in asked for nothing. Raise --pages")
    return ages, requests, servings[-1] - servings[0]
