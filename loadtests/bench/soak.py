"""A web worker's memory over a long run of orders and refusals."""

import argparse
from itertools import islice

from deploy.local.application import WEB_NODES
from deploy.local.places import COMMAND

from .buyers import rush
from .memory import largest_worker_megabytes
from .rig import temporary_rig

MOST_MEGABYTES, MOST_GROWTH, STEPS = 120, 1.03, 10


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench soak", description=__doc__)
    parser.add_argument("--requests", type=int, default=100_000)
    each_step = max(1, parser.parse_args(arguments).requests // STEPS // 2)

    sizes = []
    with temporary_rig(workers=1) as rig:
        open_sale, sold_out, runs = rig.sale(), rig.sale(stock=0), []
        for step in range(1, STEPS + 1):
            runs += [rush(rig.port, sale, islice(rig.buyers, each_step), at_once=32) for sale in (open_sale, sold_out)]
            sizes.append(largest_worker_megabytes(rig.stack, *WEB_NODES))
            print(f"{2 * step * each_step:>8,} requests: {sizes[-1]:.1f} MB", flush=True)
        rig.audit(open_sale, runs)

    print(f"The larger of two workers grew by {sizes[-1] - sizes[0]:.1f} MB after the first tenth.", *rig.problems)
    return int(bool(rig.problems) or max(sizes) >= MOST_MEGABYTES or sizes[-1] > MOST_GROWTH * sizes[0])
