"""The M/M/c queue: requests come at random, take a random time, and share one line for `workers` servers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self


@dataclass(frozen=True)
class Queue:
    rate: float  # Requests a second.
    service_ms: float  # The mean time that one takes, with no wait.
    workers: int

    @classmethod
    def at_utilisation(cls, utilisation: float, *, service_ms: float, workers: int) -> Self:
        return cls(utilisation * workers * 1000 / service_ms, service_ms, workers)

    def times(self, factor: float) -> Self:
        return replace(self, rate=self.rate * factor)

    @property
    def load(self) -> float:
        """How many workers are busy, on average."""
        return self.rate * self.service_ms / 1000

    @property
    def utilisation(self) -> float:
        return self.load / self.workers

    @property
    def is_stable(self) -> bool:
        """Otherwise the line grows without end, and every time below is infinite."""
        return self.utilisation < 1 and not math.isclose(self.utilisation, 1)

    @cached_property
    def share_waiting(self) -> float:
        """Erlang's C, by way of the recurrence for his B: the textbook's factorials overflow at 171 workers."""
        if not self.is_stable:
            return 1
        load, blocked = self.load, 1.0
        # The recurrence forgets where it began, so it can skip all but the last ten standard deviations.
        for servers in range(max(1, int(load - 10 * math.sqrt(load))), self.workers + 1):
            blocked = load * blocked / (servers + load * blocked)
            if not blocked:
                break
        return blocked / (1 - self.utilisation * (1 - blocked))

    @property
    def mean_ms(self) -> float:
        """Waiting and being served."""
        if not self.is_stable:
            return math.inf
        return self.service_ms * (1 + self.share_waiting / (self.workers - self.load))

    @cached_property
    def p99_ms(self) -> float:
        if not self.is_stable:
            return math.inf
        longest = 10 + 10 / (self.workers - self.load)
        return self.service_ms * boundary(lambda time: self._share_slower_than(time) > 0.01, 0, longest)

    def _share_slower_than(self, time: float) -> float:
        """`time` is in service times. Those who wait take the sum of two exponential times, the others only one."""
        drain = self.workers - self.load
        gap = abs(drain - 1)
        extra = math.exp(-time * min(drain, 1)) * (-math.expm1(-time * gap) / gap if gap else time)
        return math.exp(-time) + self.share_waiting * extra


def boundary(holds: Callable[[float], bool], low: float, high: float) -> float:
    """The highest value for which something holds, if it holds at `low` and not at `high`."""
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
