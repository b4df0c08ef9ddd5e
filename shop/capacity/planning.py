"""Backwards: from a crowd and a goal to the fleet that meets it."""

import bisect
import math
from dataclasses import dataclass
from functools import cached_property

from .queueing import Queue, boundary

MOST_WORKERS = 100_000
SPARE_NODES = 1  # So that the goal holds during a deploy, or with a node lost.
# One row is a queue with one server, and past this its waits climb steeply.
BUSIEST_ROW = 0.8


def best_p99_ms(service_ms: float) -> float:
    """With no wait at all."""
    return service_ms * math.log(100)


@dataclass(frozen=True)
class Plan:
    shoppers: int
    within: float  # Seconds in which all are to be served.
    requests_each: float  # Those that reach Django. In a waiting room that is the join, however long the wait.
    buyer_requests: float  # From hearing of a turn to the payment's webhook.
    units: int  # Of the most wanted offer. Only as many shoppers ever lock its row.
    p99_goal_ms: float
    service_ms: float
    spike: float  # As a factor.
    row_ms: float  # How long one order keeps the stock row locked.
    node_workers: int
    pool_size: int

    @property
    def rate(self) -> float:
        return self.shoppers * self.requests_each / self.within

    @cached_property
    def workers(self) -> int | None:
        """The fewest that meet the goal during the spike, or None if no fleet that we plan for does."""
        fleets = range(1, MOST_WORKERS + 1)
        index = bisect.bisect_left(fleets, True, key=lambda count: self._meets_goal(self.rate * self.spike, count))
        return fleets[index] if index < len(fleets) else None

    @property
    def working_nodes(self) -> int:
        return math.ceil((self.workers or 0) / self.node_workers)

    @property
    def nodes(self) -> int:
        return self.working_nodes + SPARE_NODES

    @property
    def connections(self) -> int:
        return self.nodes * self.node_workers * self.pool_size

    @property
    def row_rate(self) -> float:
        """Orders a second that the hot row takes in comfort."""
        return BUSIEST_ROW * 1000 / self.row_ms

    @property
    def row_is_the_limit(self) -> bool:
        """More workers would only make a longer line at the row. A line shorter than the goal does not matter."""
        winners = min(self.units, self.shoppers)
        backlog_ms = winners * self.row_ms * (1 - self.row_rate / self._fleet_admits)
        return backlog_ms > self.p99_goal_ms

    @property
    def admission_rate(self) -> float:
        """Shoppers a second for the waiting room to let in."""
        return self.row_rate if self.row_is_the_limit else self._fleet_admits

    @cached_property
    def _fleet_admits(self) -> float:
        workers = self.working_nodes * self.node_workers
        most = boundary(lambda rate: self._meets_goal(rate, workers), 0, workers * 1000 / self.service_ms)
        return most / self.spike / self.buyer_requests

    def _meets_goal(self, rate: float, workers: int) -> bool:
        return Queue(rate, self.service_ms, workers).p99_ms <= self.p99_goal_ms
