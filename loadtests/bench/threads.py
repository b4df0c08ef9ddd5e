"""What Gunicorn's worker class, its threads and the pool's size do to checkout."""

import argparse
from collections import defaultdict
from statistics import median

from deploy.local.places import COMMAND

from .relay import far_servers
from .rig import Rig, temporary_rig

SHAPES = {
    "sync": {"WEB_THREADS": "1", "GUNICORN_CMD_ARGS": "--worker-class=sync --threads=1"},
    "1 thread": {"WEB_THREADS": "1"},
    "2 threads": {"WEB_THREADS": "2"},
    "4 threads": {"WEB_THREADS": "4"},
    "4 threads, pool of 2": {"WEB_THREADS": "4", "DATABASE_POOL_SIZE": "2"},
    "8 threads": {"WEB_THREADS": "8"},
}
ROW = "{:<22}{:>10}{:>12}{:>22}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench threads", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10), metavar="N", help="(%(default)s)")
    rounds = parser.parse_args(arguments).rounds

    rates: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    with temporary_rig() as rig, far_servers(rig.stack) as far_away:
        sale, sold_out, runs = rig.sale(), rig.sale(stock=0), []
        for number in range(1, rounds + 1):  # In turns, so that the machine's drift falls on all of them.
            for name, settings in SHAPES.items():
                print(f"Round {number} of {rounds}: {name} …", flush=True)
                _start(rig, settings)
                near, refused = rig.rush(sale, seconds=2), rig.rush(sold_out, seconds=2)
                _start(rig, settings | far_away)
                far = rig.rush(sale, seconds=2)
                runs += [near, far]
                rates[name].append((near.rate_of(201), refused.rate_of(409), far.rate_of(201)))
        rig.audit(sale, runs)

    print("\n" + ROW.format("each of 4 workers", "orders/s", "refusals/s", "orders/s, 1 ms away"))
    for name, figures in rates.items():
        print(ROW.format(name, *(f"{median(column):.0f}" for column in zip(*figures, strict=True))))
    print(*rig.problems, sep="\n", end="")
    return int(bool(rig.problems))


def _start(rig: Rig, settings: dict[str, str]) -> None:
    rig.run_web_nodes(**settings)
    rig.rush(rig.sale(), seconds=1)
