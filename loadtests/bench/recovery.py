"""The longest request, and a worker's memory, when a sale with 2,000,000 orders loses Redis or changes its address."""

import argparse
from dataclasses import replace
from itertools import cycle, repeat

from deploy.local.application import WEB_NODES
from deploy.local.places import COMMAND
from loadtests.management import DemoSale

from . import client
from .buyers import arrive
from .history import fill
from .memory import largest_worker_megabytes
from .rig import Rig, temporary_rig

SECONDS, LONGEST_MS, MOST_GROWTH = 20, 2000, 1.1


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench recovery", description=__doc__)
    parser.add_argument("--orders", type=int, default=2_000_000)
    orders = parser.parse_args(arguments).orders

    with temporary_rig() as rig:
        from shop.infra.redis import state_redis
        from shop.sales.models import Sale

        large, other = rig.sale(), rig.sale()
        _shop(rig, "before", large, other)
        usual = largest_worker_megabytes(rig.stack, *WEB_NODES)
        fill(rig, large, orders)

        state_redis().flushdb()
        rig.buyers = cycle(rig.sale(buyers=2000).tokens)
        _shop(rig, f"with {orders:,} orders, and Redis emptied", large, other)
        Sale.objects.filter(slug=large.sale).update(slug="moved")
        _shop(rig, "at a new address", replace(large, sale="moved"), other)
        if largest_worker_megabytes(rig.stack, *WEB_NODES) > MOST_GROWTH * usual:
            rig.problems.append("A worker grew.")
    print(*rig.problems, sep="\n", end="")
    return int(bool(rig.problems))


def _shop(rig: Rig, when: str, *sales: DemoSale) -> None:
    kinds = [client.orders(sale, rig.buyers) for sale in sales]
    kinds += [repeat(client.page(f"/sales/{sale.sale}/")) for sale in sales]
    runs = arrive(rig.port, *((each, 25) for each in kinds), seconds=SECONDS)
    statuses = {status for each in runs for status in each.answers}
    longest = 1000 * max(max(waits) for each in runs for waits in each.waits.values())
    memory = largest_worker_megabytes(rig.stack, *WEB_NODES)
    print(f"{when}: statuses {sorted(statuses)}, longest {longest:,.0f} ms, largest worker {memory:.0f} MB", flush=True)
    if longest > LONGEST_MS or statuses - {200, 201}:
        rig.problems.append(f"Requests stalled or failed {when}.")
