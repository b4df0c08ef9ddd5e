"""Let many holds lapse at one moment, and time the sweep while checkout goes on on the same offer."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg

from deploy.local import application, lifecycle, postgres
from deploy.local.places import COMMAND
from deploy.local.stack import Stack
from loadtests.management import Management

from .buyers import rush
from .memory import largest_worker_megabytes

GOAL_SECONDS, LONGEST_SECONDS = 30, 120
SWEEPERS = ("worker", *application.WEB_NODES)  # A web node lapses a batch when it rebuilds the snapshot.
LATER_BUYERS = 30_000


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench lapsing", description=__doc__)
    parser.add_argument("--holds", type=int, default=10_000)
    holds = parser.parse_args(arguments).holds

    with lifecycle.temporary_stack({"WEB_CONCURRENCY": "2"}) as stack, ThreadPoolExecutor() as threads:
        shop, port = Management(application.environment(stack)), stack.port("nginx")
        sale = shop.demo_sale(stock=holds + LATER_BUYERS, buyers=holds + LATER_BUYERS)
        print(f"Placing {holds} holds …", flush=True)
        before = rush(port, sale, sale.tokens[:holds], at_once=32)
        memory_before = largest_worker_megabytes(stack, *SWEEPERS)

        with psycopg.connect(postgres.url(stack)) as database:
            database.execute("UPDATE orders_order SET expires_at = now()")
        sweep = threads.submit(_watch_sweep, stack)
        during = rush(port, sale, sale.tokens[holds:], at_once=32, until=sweep.done)
        seconds, memory = sweep.result()
        audit = shop.audit(sale.sale, told=before.orders + during.orders)

    print(f"{len(before.orders)} lapsed holds were all returned {seconds:.1f} s after they lapsed.")
    print(f"The largest worker process: {memory_before:.0f} MB before, at most {memory:.0f} MB during.")
    print(f"Checkout meanwhile: {dict(during.answers)} by status, p99 {during.milliseconds(99):.0f} ms,", end=" ")
    print(f"{during.per_second / before.per_second:.2f} of its speed before.")
    print(audit.stdout + audit.stderr, end="")
    return int(bool(audit.returncode) or set(during.answers) != {201} or seconds >= GOAL_SECONDS)


def _watch_sweep(stack: Stack) -> tuple[float, float]:
    began, memory = time.monotonic(), 0.0
    lapsed = "SELECT FROM orders_order WHERE status = 'held' AND expires_at <= now() LIMIT 1"
    with psycopg.connect(postgres.url(stack), autocommit=True) as database:
        while database.execute(lapsed).rowcount and time.monotonic() - began < LONGEST_SECONDS:
            memory = max(memory, largest_worker_megabytes(stack, *SWEEPERS))
            time.sleep(0.2)
    return time.monotonic() - began, memory
