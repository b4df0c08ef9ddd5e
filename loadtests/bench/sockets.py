"""How soon every open socket hears of an order, through NGINX and two live nodes, and what a socket costs."""

import argparse
import asyncio
import base64
import os
import struct
import time
from statistics import quantiles
from typing import Any

import psutil
import uvloop

from deploy.local import application, lifecycle
from deploy.local.places import COMMAND
from deploy.local.ports import HOST
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.management import DemoSale, Management
from shop.infra.open_files import SPARE_FILES, allow_open_files

from .buyers import rush

PATIENCE = 30
OPENING_AT_ONCE = 200
TEXT, PING = 0x81, 0x89


class Socket(asyncio.Protocol):
    """Just enough of a client to note when a message comes. A library's would be slower than what it measures."""

    def __init__(self, slug: str) -> None:
        self._slug, self._unread, self._is_open = slug, b"", False
        self.expect(b"version")

    def expect(self, words: bytes) -> None:
        self._words = words
        self.heard_at: asyncio.Future[float] = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(
            f"GET /ws/sales/{self._slug} HTTP/1.1\r\nHost: {HOST}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n"
            "Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n".encode()
        )

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if not self._is_open:
            if not self._unread.startswith(b"HTTP/1.1 101") or b"\r\n\r\n" not in self._unread:
                return
            self._unread, self._is_open = self._unread.partition(b"\r\n\r\n")[2], True
        while len(self._unread) >= 4:
            kind, short, long = struct.unpack_from("!BBH", self._unread)
            start, end = (4, 4 + long) if short == 126 else (2, 2 + short)
            if len(self._unread) < end:
                return
            payload, self._unread = self._unread[start:end], self._unread[end:]
            if kind == PING:
                self.transport.write(bytes([PING + 1, 0x80 | short, 0, 0, 0, 0]) + payload)
            elif kind == TEXT and self._words in payload and not self.heard_at.done():
                self.heard_at.set_result(time.perf_counter())


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench sockets", description=__doc__)
    parser.add_argument("--sockets", type=int, default=10_000, help="(%(default)s)")
    parser.add_argument("--changes", type=int, default=20, help="orders, one after another (%(default)s)")
    options = parser.parse_args(arguments)
    if options.sockets < 2 or options.changes < 1:
        parser.error("--sockets must be 2 or more, and --changes 1 or more")
    if (files := allow_open_files(options.sockets + SPARE_FILES)) < options.sockets + SPARE_FILES:
        parser.error(f"--sockets is too many for the limit of {files} open files")

    with lifecycle.temporary_stack() as stack:
        sale = Management(application.environment(stack)).demo_sale(stock=options.changes, buyers=options.changes)
        try:
            uvloop.run(_measure(stack, sale, options.sockets))
        except (TimeoutError, OSError) as error:
            print(f"A socket could not connect, or heard nothing for {PATIENCE} s: {error!r}")
            return 1
    return 0


async def _measure(stack: Stack, sale: DemoSale, count: int) -> None:
    port, sockets, waits = stack.port("nginx"), list[Socket](), []
    before, began = _memory(stack), time.perf_counter()
    try:
        while (wanted := min(OPENING_AT_ONCE, count - len(sockets))) > 0:
            sockets += await asyncio.gather(*(_open(port, sale.sale) for _ in range(wanted)))
        print(f"\n{count} sockets opened in {time.perf_counter() - began:.1f} s.", flush=True)
        for held, token in enumerate(sale.tokens, start=1):
            await asyncio.sleep(0.5)
            for each in sockets:
                each.expect(f'"held":{held},'.encode())
            began = time.perf_counter()
            await asyncio.to_thread(rush, port, sale, [token], at_once=1)
            async with asyncio.timeout(PATIENCE):
                waits += [await each.heard_at - began for each in sockets]
        live, nginx = ((after - was) / count / 1000 for was, after in zip(before, _memory(stack), strict=True))
    finally:
        for each in sockets:
            each.transport.abort()

    cuts = quantiles(waits, n=100, method="inclusive")
    print(f"From sending an order to a socket's hearing of it, over {len(sale.tokens)} orders:", end=" ")
    print(f"p50 {1000 * cuts[49]:.0f} ms, p99 {1000 * cuts[98]:.0f} ms, longest {1000 * max(waits):.0f} ms.")
    print(f"Resident memory for each socket: {live:.1f} kB on the live nodes and {nginx:.1f} kB in NGINX.")


async def _open(port: int, slug: str) -> Socket:
    async with asyncio.timeout(PATIENCE):
        _, socket = await asyncio.get_running_loop().create_connection(lambda: Socket(slug), HOST, port)
        await socket.heard_at
    return socket


def _memory(stack: Stack) -> list[int]:
    """Bytes in the workers of the live nodes, and in NGINX's."""
    processes = Supervisor(stack).processes()
    return [
        sum(worker.memory_info().rss for name in names for worker in psutil.Process(processes[name]["pid"]).children())
        for names in (application.LIVE_NODES, ["nginx"])
    ]
