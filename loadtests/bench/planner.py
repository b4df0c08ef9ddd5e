"""What the capacity planner predicts, beside what buyers who come at random really wait."""

import argparse
from statistics import fmean

from config.cores import usable_cores
from deploy.local.places import COMMAND
from shop.capacity.queueing import Queue

from . import client
from .buyers import arrive
from .checkout.speed import time_one_order
from .rig import temporary_rig

ROW = "{:>6}{:>10}{:>30}{:>29}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench planner", description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="at each load (%(default)s)")
    seconds, cores = parser.parse_args(arguments).seconds, usable_cores()

    with temporary_rig() as rig:
        rig.rush(sale := rig.sale(), seconds=2)
        service_ms = time_one_order(rig)
        print(f"\nAlone, an order takes {service_ms} ms. The model's workers are the {cores} cores.\n")
        print(ROW.format("busy", "orders/s", "mean ms: predicted, measured", "p99 ms: predicted, measured"))
        for utilisation in (0.3, 0.6, 0.8):
            queue = Queue.at_utilisation(utilisation, service_ms=service_ms, workers=cores)
            [run] = arrive(rig.port, (client.orders(sale, rig.buyers), queue.rate), seconds=seconds)
            mean = f"{queue.mean_ms:.1f}, {1000 * fmean(run.waits[201]):.1f}"
            p99 = f"{queue.p99_ms:.0f}, {run.milliseconds(99):.0f}"
            print(ROW.format(f"{utilisation:.0%}", f"{queue.rate:.0f}", mean, p99), flush=True)
    return 0
