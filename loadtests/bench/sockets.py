"""How soon every open socket hears of an order, through NGINX and two live nodes, and what sockets cost checkout."""

import argparse
import asyncio
import time
from itertools import islice
from statistics import median, quantiles

import psutil
import uvloop

from deploy.local import application
from deploy.local.places import COMMAND
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.management import DemoSale
from shop.infra.open_files import SPARE_FILES, allow_open_files

from .buyers import rush
from .rig import Rig, temporary_rig
from .websocket import open_sockets

PATIENCE = 30
LEAST_RATIO = 0.8
ROW = "{:>7}{:>9}  {:<17}{:>16}{:>7}{:>20}{:>19}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench sockets", description=__doc__)
    parser.add_argument("--sockets", type=int, default=10_000, help="that hear of single orders (%(default)s)")
    parser.add_argument("--changes", type=int, default=20, help="those orders, one after another (%(default)s)")
    parser.add_argument("--viewers", type=int, default=2000, help="sockets beside a rush of orders (%(default)s)")
    parser.add_argument("--offers", type=int, default=200, help="in that rush's sale (%(default)s)")
    parser.add_argument("--seconds", type=float, default=10, help="of each rush (%(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="of rushes (%(default)s)")
    options = parser.parse_args(arguments)
    if min(options.sockets, options.viewers, options.offers) < 2 or min(options.changes, options.rounds) < 1:
        parser.error("--sockets, --viewers and --offers must be 2 or more, and --changes and --rounds 1 or more")
    wanted = max(options.sockets, options.viewers) + SPARE_FILES
    if (files := allow_open_files(wanted)) < wanted:
        parser.error(f"that is too many sockets for the limit of {files} open files")

    with temporary_rig(buyers=5000) as rig:
        sales = [rig.sale(), rig.sale(), rig.sale(offers=options.offers)]
        try:
            uvloop.run(_measure_delay(rig, sales[0], options.sockets, options.changes))
            ratio = uvloop.run(_measure_checkout(rig, sales[1], sales[2], options))
        except (TimeoutError, OSError) as error:
            print(f"A socket could not connect, or heard nothing for {PATIENCE} s: {error!r}")
            return 1
    print(f"\nAt worst, checkout keeps {ratio:.2f} of its rate. The aim is {LEAST_RATIO} at least.")
    return int(ratio < LEAST_RATIO)


class Listener:
    def __init__(self) -> None:
        self.bytes, self.longest_silence, self.heard_at = 0, 0.0, time.perf_counter()
        self.expect(b"version")

    def expect(self, words: bytes) -> None:
        self._words = words
        self.found_at: asyncio.Future[float] = asyncio.get_running_loop().create_future()

    def __call__(self, message: bytes) -> None:
        now = time.perf_counter()
        self.bytes += len(message)
        self.longest_silence, self.heard_at = max(self.longest_silence, now - self.heard_at), now
        if not self.found_at.done() and self._words in message:
            self.found_at.set_result(now)


async def _measure_delay(rig: Rig, sale: DemoSale, count: int, orders: int) -> None:
    listeners, waits = [Listener() for _ in range(count)], []
    before, began = _memory(rig.stack), time.perf_counter()
    async with open_sockets(rig.port, f"/ws/sales/{sale.sale}", listeners):
        print(f"\n{count} sockets opened in {time.perf_counter() - began:.1f} s.", flush=True)
        for held, token in enumerate(islice(rig.buyers, orders), start=1):
            await asyncio.sleep(0.5)
            for each in listeners:
                each.expect(f'"held":{held},'.encode())
            began = time.perf_counter()
            await asyncio.to_thread(rush, rig.port, sale, [token], at_once=1)
            async with asyncio.timeout(PATIENCE):
                waits += [await each.found_at - began for each in listeners]
        live, nginx = ((after - was) / count / 1000 for was, after in zip(before, _memory(rig.stack), strict=True))

    cuts = quantiles(waits, n=100, method="inclusive")
    print(f"From sending an order to a socket's hearing of it, over {orders} orders:", end=" ")
    print(f"p50 {1000 * cuts[49]:.0f} ms, p99 {1000 * cuts[98]:.0f} ms, longest {1000 * max(waits):.0f} ms.")
    print(f"Resident memory for each socket: {live:.1f} kB on the live nodes and {nginx:.1f} kB in NGINX.", flush=True)


async def _measure_checkout(rig: Rig, small: DemoSale, large: DemoSale, options: argparse.Namespace) -> float:
    """The large sale with a crowd, as a share of the better of the first two cases."""
    crowd = options.viewers
    cases = [(large, 1, "?changes"), (small, crowd, "?changes"), (large, crowd, "?changes"), (large, crowd, "")]
    await _rush_beside(rig, *cases[0], seconds=options.seconds / 2)  # To warm up.
    # In turns, so that all feel the same drift.
    rounds = [
        [await _rush_beside(rig, *case, seconds=options.seconds) for case in cases] for _ in range(options.rounds)
    ]
    results = [[median(values) for values in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)]
    ratios = [rate / max(results[0][0], results[1][0]) for rate, _, _ in results]

    print(
        "\n"
        + ROW.format("offers", "sockets", "that get", "orders a second", "ratio", "kB/s to a socket", "longest silence")
    )
    for (sale, count, query), (rate, size, silence), ratio in zip(cases, results, ratios, strict=True):
        figures = f"{rate:.0f}", f"{ratio:.2f}", f"{size / 1000:.1f}", f"{silence:.1f} s"
        print(ROW.format(len(sale.skus), count, "changes" if query else "whole snapshots", *figures))
    return float(min(ratios[2:]))


async def _rush_beside(rig: Rig, sale: DemoSale, count: int, query: str, *, seconds: float) -> tuple[float, ...]:
    """Orders a second, bytes a second to each socket, and the longest that one went without news."""
    listeners = [Listener() for _ in range(count)]
    async with open_sockets(rig.port, f"/ws/sales/{sale.sale}{query}", listeners):
        for each in listeners:
            each.bytes, each.longest_silence, each.heard_at = 0, 0, time.perf_counter()
        run = await asyncio.to_thread(rig.rush, sale, seconds=seconds)
        for each in listeners:
            each(b"")  # The last silence counts too.
    size = sum(each.bytes for each in listeners) / count / run.seconds
    return run.rate_of(201), size, max(each.longest_silence for each in listeners)


def _memory(stack: Stack) -> list[int]:
    """Bytes in the workers of the live nodes, and in NGINX's."""
    processes = Supervisor(stack).processes()
    return [
        sum(worker.memory_info().rss for name in names for worker in psutil.Process(processes[name]["pid"]).children())
        for names in (application.LIVE_NODES, ["nginx"])
    ]
