"""Views a second of the demo sale's page: from NGINX's cache, and straight from the two web nodes."""

import argparse
import asyncio
import time
from statistics import median

import uvloop

from deploy.local import application, lifecycle
from deploy.local.places import COMMAND
from deploy.local.ports import HOST

PATIENCE = 30
REQUEST = f"GET /sales/midnight/ HTTP/1.1\r\nHost: {HOST}\r\n"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench edge", description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="of each run (%(default)s)")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--at-once", type=int, default=32, help="kept-alive connections (%(default)s)")
    options = parser.parse_args(arguments)
    if options.seconds <= 0 or options.runs < 1 or options.at_once < 2:
        parser.error("--seconds must be more than 0, --runs 1 or more, and --at-once 2 or more")

    with lifecycle.temporary_stack({"WEB_CONCURRENCY": "2"}) as stack:
        nginx, nodes = [stack.port("nginx")], [stack.port(name) for name in application.WEB_NODES]
        ways = {"uncached": (nodes, False), "cached": (nginx, False), "cached, gzip": (nginx, True)}
        for way in ways.values():
            uvloop.run(_views_a_second(*way, at_once=options.at_once, seconds=1))
        runs: dict[str, list[float]] = {name: [] for name in ways}
        for name in [*ways] * options.runs:
            runs[name].append(uvloop.run(_views_a_second(*ways[name], options.at_once, options.seconds)))

    print(f"\nViews a second: the median of {options.runs} runs, with the lowest and highest.")
    for name, rates in runs.items():
        times = median(rates) / median(runs["uncached"])
        print(f"{name:<14}{median(rates):>8.0f} ({min(rates):.0f}-{max(rates):.0f}), {times:.1f} times uncached")
    return 0


async def _views_a_second(ports: list[int], gzip: bool, at_once: int, seconds: float) -> float:
    began = time.perf_counter()
    async with asyncio.timeout(seconds + PATIENCE):
        views = await asyncio.gather(*(_view(ports[n % len(ports)], gzip, began + seconds) for n in range(at_once)))
    return sum(views) / (time.perf_counter() - began)


async def _view(port: int, gzip: bool, until: float) -> int:
    request = (REQUEST + "Accept-Encoding: gzip\r\n" * gzip + "\r\n").encode()
    ending, views = b"\r\n0\r\n\r\n" if gzip else b"</html>\n", 0
    while time.perf_counter() < until:
        reader, writer = await asyncio.open_connection(HOST, port)
        head = b""
        while b"Connection: close" not in head and time.perf_counter() < until:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise SystemExit(f"The page was refused: {head.splitlines()[0].decode()}")
            await reader.readuntil(ending)
            views += 1
        writer.close()
    return views
