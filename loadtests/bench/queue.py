"""Asking for a place with 1,000 and with 100,000 waiting, through NGINX and two web nodes."""

import argparse
import os
import random
import time
from itertools import batched
from statistics import median

import django
import requests

from deploy.local import application, lifecycle
from deploy.local.places import COMMAND
from deploy.local.ports import HOST
from loadtests.management import DemoSale, Management
from shop.infra.redis import state_redis

ASKERS = 100  # Real accounts, spread along the line. The others only stand in it.
MOST_RATIO = 1.5
ROW = "{:>10}{:>16}{:>18}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench queue", description=__doc__)
    parser.add_argument("--few", type=int, default=1000, help="waiting in one sale (%(default)s)")
    parser.add_argument("--many", type=int, default=100_000, help="waiting in the other (%(default)s)")
    parser.add_argument("--rounds", type=int, default=20, help=f"of {ASKERS} asks in each sale (%(default)s)")
    options = parser.parse_args(arguments)
    if not ASKERS <= options.few < options.many <= 10_000_000 or options.rounds < 1:
        parser.error(f"--few must be {ASKERS} or more, --many above it and at most ten million, and --rounds 1 or more")

    with lifecycle.temporary_stack({"RATE_LIMITS": "off"}) as stack, requests.Session() as client:
        os.environ.update(application.environment(stack), ENV_FILE=os.devnull)
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
        django.setup()
        client.trust_env = False  # No proxy.
        crowds = [Crowd(client, stack.port("nginx"), size) for size in (options.few, options.many)]
        for _ in range(options.rounds):  # In turns, so that both feel the same drift.
            for crowd in crowds:
                crowd.measure()

    print("\n" + ROW.format("waiting", "median ask ms", "Redis µs a call"))
    for crowd in crowds:
        print(ROW.format(crowd.size, f"{1000 * median(crowd.waits):.2f}", f"{median(crowd.redis_micros):.0f}"))
    ratio = median(crowds[1].waits) / median(crowds[0].waits)
    print(f"\nThe larger crowd takes {ratio:.2f} times as long. The aim is {MOST_RATIO} at most.")
    return int(ratio > MOST_RATIO)


class Crowd:
    def __init__(self, client: requests.Session, port: int, size: int) -> None:
        sale = Management().demo_sale(stock=100, buyers=ASKERS + 1, queue_rate=0.001)
        self.client, self.size, self.url = client, size, f"http://{HOST}:{port}/api/v1/sales/{sale.sale}/queue"
        self.tokens = sale.tokens[1:]  # The first is admitted.
        self.waits: list[float] = []
        self.redis_micros: list[float] = []
        for token in sale.tokens:
            client.post(self.url, headers={"X-Session-Token": token}, timeout=30).raise_for_status()
        _add_bystanders(sale, size - ASKERS)

    def measure(self) -> None:
        state_redis().config_resetstat()
        for token in self.tokens:
            began = time.perf_counter()
            reply = self.client.get(self.url, headers={"X-Session-Token": token}, timeout=30)
            self.waits.append(time.perf_counter() - began)
            if reply.json().get("crowd") != self.size:
                raise RuntimeError(f"Expected a place among {self.size}, and got {reply.text}")
        self.redis_micros.append(state_redis().info("commandstats")["cmdstat_evalsha"]["usec_per_call"])


def _add_bystanders(sale: DemoSale, count: int) -> None:
    from shop.sales.models import Sale  # Only once Django is set up.
    from shop.waiting.line import keys

    line, _, _, due, *_ = keys(Sale.objects.get(slug=sale.sale).id)
    for ids in batched(range(-count, 0), 10_000):
        state_redis().zadd(line, {str(each): random.uniform(1, ASKERS) for each in ids})
        state_redis().hset(due, mapping={str(each): time.time() for each in ids})
