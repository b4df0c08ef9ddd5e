"""One Python process uses one core, so throughput grows with workers until the cores run out."""

import asyncio
import time
from collections import Counter
from statistics import quantiles

import uvloop

from config.cores import usable_cores
from deploy.local.ports import HOST
from loadtests.lab.children import gunicorn

CONNECTIONS, SECONDS = 64, 3
ROW = "{:>7}{:>12}{:>10}{:>8}{:>22}  {}"


def run() -> bool:
    print(f"2 ms of CPU a request, {CONNECTIONS} kept-alive connections, {SECONDS} s each, {usable_cores()} cores.\n")
    print(ROW.format("workers", "requests/s", "speed-up", "p99 ms", "least / most busy", "each worker's share"))
    alone = None
    for workers in (1, 2, 4, 8):
        with gunicorn("loadtests.lab.workers.site", workers=workers) as port:
            answers = uvloop.run(_load(port))
        served = sorted(Counter(pid for pid, _ in answers).values(), reverse=True)
        served += [0] * (workers - len(served))
        alone = alone or len(answers)
        p99 = 1000 * quantiles([wait for _, wait in answers], n=100)[98]
        shares = " ".join(f"{count / len(answers):.0%}" for count in served)
        figures = f"{len(answers) / SECONDS:.0f}", f"{len(answers) / alone:.2f}", f"{p99:.0f}"
        print(ROW.format(workers, *figures, f"{served[-1] / served[0]:.0%}", shares), flush=True)
    return True


async def _load(port: int) -> list[tuple[bytes, float]]:
    """Who gave each answer, and how long it took."""
    answers: list[tuple[bytes, float]] = []
    began = time.perf_counter() + 1  # After a warm-up, in which the connections open.

    async def keep_asking(delay: float) -> None:
        # A connection stays with the worker that accepts it. Opened all at once, most would go to the first to wake.
        await asyncio.sleep(delay)
        reader, writer = await asyncio.open_connection(HOST, port)
        while (asked := time.perf_counter()) < began + SECONDS:
            writer.write(b"GET / HTTP/1.1\r\nHost: lab\r\n\r\n")
            await reader.readuntil(b"\r\n\r\n")
            pid = await reader.readuntil(b";")
            if began <= (answered := time.perf_counter()) < began + SECONDS:
                answers.append((pid, answered - asked))
        writer.close()

    async with asyncio.timeout(SECONDS + 30):
        await asyncio.gather(*(keep_asking(0.8 * number / CONNECTIONS) for number in range(CONNECTIONS)))
    return answers
