"""Buyers for benchmarks: a client light enough not to be what is measured."""

import asyncio
import json
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from statistics import quantiles

from deploy.local.ports import HOST
from loadtests.management import DemoSale

LONGEST_SECONDS = 300


@dataclass
class Rush:
    seconds: float = 0
    waits: list[float] = field(default_factory=list)
    answers: Counter[int] = field(default_factory=Counter)  # By HTTP status.
    orders: list[str] = field(default_factory=list)

    @property
    def per_second(self) -> float:
        return len(self.waits) / self.seconds

    def milliseconds(self, percentile: int) -> float:
        return 1000 * quantiles(self.waits, n=100, method="inclusive")[percentile - 1]


def rush(port: int, sale: DemoSale, tokens: Iterable[str], *, at_once: int, until: Callable[[], bool] = bool) -> Rush:
    """Each token orders one unit, on a new connection."""
    result, body = Rush(), json.dumps({"lines": [{"sku": sale.skus[0], "quantity": 1}]})
    head = (
        f"POST /api/v1/sales/{sale.sale}/orders HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
    )

    async def buy_in_turn(queue: Iterator[str]) -> None:
        for token in queue:
            began = time.perf_counter()
            reader, writer = await asyncio.open_connection(HOST, port)
            writer.write(f"{head}X-Session-Token: {token}\r\nIdempotency-Key: {uuid.uuid4()}\r\n\r\n{body}".encode())
            reply = await reader.read()
            writer.close()
            result.waits.append(time.perf_counter() - began)
            result.answers[status := int(reply[9:12])] += 1
            if status == 201:
                result.orders.append(json.loads(reply.partition(b"\r\n\r\n")[2])["id"])
            if until():
                return

    async def run() -> None:
        queue, began = iter(tokens), time.perf_counter()
        await asyncio.wait_for(asyncio.gather(*(buy_in_turn(queue) for _ in range(at_once))), LONGEST_SECONDS)
        result.seconds = time.perf_counter() - began

    asyncio.run(run())
    return result
