"""Two kinds of crowd: one that waits for its answers, and one that keeps coming regardless."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from loadtests.management import DemoSale

from . import client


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

    def record(self, due: float, status: int, body: bytes) -> None:
        self.waits[status].append(time.perf_counter() - due)
        if status == 201:
            self.orders.append(json.loads(body)["id"])
            self.ordered_at.append(time.perf_counter())


def rush(port: int, sale: DemoSale, tokens: Iterable[str], *, at_once: int, until: Callable[[], bool] = bool) -> Rush:
    return in_turn(port, client.orders(sale, tokens), at_once=at_once, until=until)


def in_turn(port: int, requests: Iterator[bytes], *, at_once: int, until: Callable[[], bool] = bool) -> Rush:
    """Closed loop: so many at once, and as each gets an answer the next takes their place."""
    result, calls, began = Rush(), client.Calls(port), time.perf_counter()

    def send_next() -> None:
        if request := next(requests, None):
            calls.send(request, partial(answered, time.perf_counter()))

    def answered(sent_at: float, status: int, body: bytes) -> None:
        result.record(sent_at, status, body)
        if not until():
            send_next()

    for _ in range(at_once):
        send_next()
    calls.finish()
    result.seconds = time.perf_counter() - began
    return result


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.perf_counter() + seconds
    return lambda: time.perf_counter() > deadline


def arrive(port: int, *kinds: tuple[Iterator[bytes], float], seconds: float) -> list[Rush]:
    """Open loop: each kind comes at random, at its rate. A wait counts from when it was due, not when it was sent."""
    results = [Rush(seconds) for _ in kinds]
    timetable = sorted((moment, kind) for kind, (_, rate) in enumerate(kinds) for moment in _moments(rate, seconds))
    calls, began = client.Calls(port), time.perf_counter()
    for moment, kind in timetable:
        calls.wait(began + moment - time.perf_counter())
        while (ahead := began + moment - time.perf_counter()) > 0:
            calls.wait(ahead)
        calls.send(next(kinds[kind][0]), partial(results[kind].record, began + moment))
    calls.finish()
    return results


def _moments(rate: float, seconds: float) -> Iterator[float]:
    dice, moment = random.Random(rate), 0.0
    while (moment := moment + dice.expovariate(rate)) < seconds:
        yield moment
