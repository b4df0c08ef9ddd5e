"""The admin with 1,000 and with 100,000 orders in a sale, their export, and checkout while its control room is open."""

import argparse
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import batched, pairwise
from statistics import median

from deploy.local import application, lifecycle
from deploy.local.places import COMMAND
from loadtests.management import Management

from .admin_desk import ORDERS, Desk
from .buyers import rush
from .memory import largest_worker_megabytes

FEW = 1000
MOST_TIMES_SLOWER, MOST_MEGABYTES, LEAST_OF_SPEED = 3, 300, 0.85
BROAD = "orders, a search that matches them all"
NOT_JUDGED = {BROAD, "control room's update, cold"}  # Each does little else than read every order.
POLL_SECONDS = 2  # As in control-room.js.
ROW = "{:<44}{:>10}{:>12}{:>8}  {}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench admin", description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000, help="in the big sale (%(default)s)")
    parser.add_argument("--watchers", type=int, default=20, help="open control rooms (%(default)s)")
    parser.add_argument("--runs", type=int, default=3, help="of checkout, with watchers and without (%(default)s)")
    parser.add_argument("--buyers", type=int, default=2000, help="in each run (%(default)s)")
    options = parser.parse_args(arguments)
    if min(options.orders - FEW, options.watchers, options.runs, options.buyers) < 1:
        parser.error(f"--orders must be over {FEW}, and the other numbers 1 or more")

    buyers = options.buyers * (2 * options.runs + 1)
    with lifecycle.temporary_stack({"WEB_CONCURRENCY": "2"}) as stack:
        sale = Management(application.environment(stack)).demo_sale(stock=options.orders + buyers, buyers=buyers)
        desk = Desk(stack, sale)
        passed = [_pages(desk, options.orders), _export(desk, options.orders), _checkout(desk, options)]
    return 0 if all(passed) else 1


def _pages(desk: Desk, many: int) -> bool:
    times = []
    for done, total in pairwise((0, FEW, many)):
        desk.fill(done + 1, total)
        times.append(_time_pages(desk))
    print("\nMilliseconds through NGINX. Order lists use no cache. Cold: this request counts all the orders itself.")
    print(ROW.format("page", f"{FEW:,}", f"{many:,}", "ratio", ""))
    ratios = {name: times[1][name] / few for name, few in times[0].items()}
    for name, ratio in ratios.items():
        verdict = "not judged" if name in NOT_JUDGED else "" if ratio <= MOST_TIMES_SLOWER else "MISS"
        print(ROW.format(name, *(f"{each[name]:.0f}" for each in times), f"{ratio:.1f}", verdict), flush=True)
    return all(ratio <= MOST_TIMES_SLOWER for name, ratio in ratios.items() if name not in NOT_JUDGED)


def _time_pages(desk: Desk) -> dict[str, float]:
    number = desk.ask("SELECT left(order_id::text, 8) FROM orders_address LIMIT 1")
    name = desk.ask("SELECT split_part(name, ' ', 2) FROM orders_address LIMIT 1")
    lists = {
        "": "",
        ", page 10": "?p=10",
        ", by total": "?o=-7",
        ", one sale's paid ones": f"?sale__id__exact={desk.sale_id}&status__exact=paid",
        ", the 60 refunded ones": "?status__exact=refunded",
        ", searched by number": f"?q={number}",
        ", searched by email": "?q=buyer500@",
        ", searched by name": f"?q={name}",
        BROAD.removeprefix("orders"): "?q=buyer",
    }
    times = {f"orders{kind}": desk.milliseconds(ORDERS + query) for kind, query in lists.items()}
    for page, path in {"control room": desk.room, "control room's update": f"{desk.room}live/"}.items():
        times[f"{page}, cold"] = desk.milliseconds(path, before_each=desk.forget)
        times[f"{page}, warm"] = desk.milliseconds(path)
    return times


def _export(desk: Desk, orders: int) -> bool:
    before = most = largest_worker_megabytes(desk.stack, *application.WEB_NODES)
    began, rows = time.perf_counter(), -1  # Not the header.
    for chunk in desk.get(f"{ORDERS}export/", stream=True).iter_content(256 * 1024):
        rows += chunk.count(b"\n")
        most = max(most, largest_worker_megabytes(desk.stack, *application.WEB_NODES))
    print(f"\nExport: {rows:,} of {orders:,} orders in {time.perf_counter() - began:.1f} s.", end=" ")
    print(f"The largest worker had {before:.0f} MB before, and at most {most:.0f} MB during.", flush=True)
    return rows == orders and most < MOST_MEGABYTES


def _checkout(desk: Desk, options: argparse.Namespace) -> bool:
    crowds, runs = batched(desk.sale.tokens, options.buyers), []
    for watchers in [0, *[0, options.watchers] * options.runs]:  # The first warms up.
        with _watching(desk, watchers):
            runs.append(rush(desk.stack.port("nginx"), desk.sale, next(crowds), at_once=32))
    alone, watched = (median(run.per_second for run in runs[first::2]) for first in (1, 2))
    answers = sum((run.answers for run in runs[1:]), Counter[int]())
    print(f"Checkout in that sale: {alone:.0f} orders a second unwatched, {watched:.0f} with", end=" ")
    print(f"{options.watchers} watchers, or {watched / alone:.2f} of its speed. Answers: {dict(answers)}.")
    return set(answers) == {201} and watched / alone >= LEAST_OF_SPEED


@contextmanager
def _watching(desk: Desk, watchers: int) -> Iterator[None]:
    over = threading.Event()

    def watch(number: int) -> None:
        over.wait(POLL_SECONDS * number / watchers)
        while not over.is_set():
            desk.get(f"{desk.room}live/")
            over.wait(POLL_SECONDS)

    with ThreadPoolExecutor(watchers or 1) as threads:
        outcomes = threads.map(watch, range(watchers))
        try:
            yield
        finally:
            over.set()
        list(outcomes)  # Raises if a watcher was refused.
