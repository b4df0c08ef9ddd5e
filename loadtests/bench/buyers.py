"""Two kinds of crowd: one that waits for its answers, and one that keeps coming regardless."""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import uvloop

from loadtests.management import DemoSale

from . import client

LONGEST_SECONDS = 600


@dataclass
class Rush:
    seconds: float = 0
    waits: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))  # By HTTP status.
    orders: list[str] = field(default_factory=list)
    ordered_at: list[float] = field(default_factory=list)  # When each of those was answered.

    @property
    def answers(self) -> Counter[int]:
        return Counter({status: len(waits) for status, waits in self.waits.items()})

    @property
    def per_second(self) -> float:
        return self.answers.total() / self.seconds

    def rate_of(self, status: int) -> float:
        return self.answers[status] / self.seconds

    def milliseconds(self, percentile: int, *statuses: int) -> float:
        """Of the answers with these statuses, or of all."""
        waits = sorted(wait for status in statuses or self.waits for wait in self.waits.get(status, ()))
        return 1000 * waits[len(waits) * percentile // 100] if waits else 0

    async def send(self, port: int, request: bytes, *, due: float) -> None:
        status, body = await client.send(port, request)
        self.waits[status].append(time.perf_counter() - due)
        if status == 201:
            self.orders.append(json.loads(body)["id"])
            self.ordered_at.append(time.perf_counter())


def rush(port: int, sale: DemoSale, tokens: Iterable[str], *, at_once: int, until: Callable[[], bool] = bool) -> Rush:
    """Closed loop: so many buyers at once, and as each gets an answer the next takes their place."""
    result, requests = Rush(), client.orders(sale, tokens)

    async def buy_in_turn() -> None:
        for request in requests:
            await result.send(port, request, due=time.perf_counter())
            if until():
                return

    async def run() -> None:
        began = time.perf_counter()
        await asyncio.wait_for(asyncio.gather(*(buy_in_turn() for _ in range(at_once))), LONGEST_SECONDS)
        result.seconds = time.perf_counter() - began

    uvloop.run(run())
    return result


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.perf_counter() + seconds
    return lambda: time.perf_counter() > deadline


async def arrive(port: int, requests: Iterator[bytes], *, rate: float, seconds: float) -> Rush:
    """Open loop: requests come at random, at this rate. A wait counts from when one was due, not when it was sent."""
    result, dice = Rush(seconds), random.Random(rate)
    began = due = time.perf_counter()
    async with asyncio.timeout(LONGEST_SECONDS), asyncio.TaskGroup() as sent:
        while (due := due + dice.expovariate(rate)) < began + seconds:
            if (ahead := due - time.perf_counter()) > 0:
                await asyncio.sleep(ahead)
            sent.create_task(result.send(port, next(requests), due=min(due, time.perf_counter())))
    return result
