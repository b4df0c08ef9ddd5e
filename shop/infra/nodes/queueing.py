"""The requests that wait for one of a worker's threads, and whether there is room for another."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

logger = logging.getLogger(__name__)

SHORT_WAIT = 0.5  # What the queue is held to during an overload.
CALM_AFTER = 3  # Seconds with no refusal that end an overload.
GIVE_UP_FACTOR = 5


class Entry[T](NamedTuple):
    since: float
    work: Future
    request: T


class RequestQueue[T]:
    """A burst may queue, since it will clear. A wait beyond `patience` means more is coming than can be served.

    Newcomers are then refused, not those who have waited, so a "no" comes at once. For one thread's use only.
    """

    def __init__(self, *, patience: float, least: int, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        """There is always room for `least` requests, and never for more than `most`."""
        self._patience, self._least, self._most, self._clock = patience, least, most, clock
        self._waiting: deque[Entry[T]] = deque()
        self._starts: deque[float] = deque()
        self._overloaded_until = 0.0
        self._refused = 0

    def add(self, work: Future, request: T) -> None:
        self._waiting.append(Entry(self._clock(), work, request))

    def has_room(self, *, favoured: bool = False) -> bool:
        now = self._catch_up()
        if len(self._waiting) < self._least:
            return True
        if len(self._waiting) < self._most:
            overloaded = now < self._overloaded_until or now - self._waiting[0].since > self._patience
            # As many as began in the last short while will begin in the next.
            if favoured or not overloaded or len(self._waiting) < len(self._starts):
                return True
        if not self._refused:
            logger.warning("overload_began waiting=%d", len(self._waiting))
        self._refused += 1
        self._overloaded_until = now + CALM_AFTER
        return False

    def overdue(self) -> Iterator[T]:
        """Take out the requests that have waited too long to be worth starting."""
        now = self._catch_up()
        while self._waiting and now - self._waiting[0].since > GIVE_UP_FACTOR * self._patience:
            if (entry := self._waiting.popleft()).work.cancel():
                yield entry.request
        if self._refused and now > self._overloaded_until:
            logger.warning("overload_ended refused=%d", self._refused)
            self._refused = 0

    def _catch_up(self) -> float:
        now = self._clock()
        while self._waiting and (self._waiting[0].work.running() or self._waiting[0].work.done()):
            self._waiting.popleft()
            self._starts.append(now)
        while self._starts and now - self._starts[0] > SHORT_WAIT:
            self._starts.popleft()
        return now
