"""One topic in one process: its latest snapshot, read once for all the sockets that follow it."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from typing import Protocol

from django.db import close_old_connections

from shop.infra.refusals import as_refusal

from .audience import Audience, ChangesAudience
from .snapshot import Snapshot

log = logging.getLogger(__name__)

REST_SECONDS = 0.1  # After each reading. Changes that come meanwhile are merged into the next.
POLL_SECONDS = 0.4  # After the rest, for changes that nobody announced.
TROUBLE_AFTER = 2.5  # Seconds without a good reading. One that fails or is slow is not yet an outage.
RUSH, RUSH_SECONDS = 10, 1  # So many announcements in so long.


class Source(Protocol):
    """Its methods run in threads, so they may block and use the ORM."""

    def read(self, topic: str) -> Snapshot | None:
        """The whole truth, or None if there is no such topic."""

    def renew(self, topic: str) -> None:
        """What was read differs from what was sent, but is not newer. Give the truth a fresh version."""


class Feed:
    def __init__(self, topic: str, source: Source) -> None:
        self.topic = topic
        self.latest: Snapshot | None = None
        self.missing = False
        self.has_trouble = False
        self.has_tried = asyncio.Event()
        self.whole, self.changes = self._audiences = Audience(self), ChangesAudience(self)
        self._source = source
        self._failing = False
        self._announced = asyncio.Event()
        self._announced_at: deque[float] = deque(maxlen=RUSH)
        self._alarm = asyncio.get_running_loop().call_later(TROUBLE_AFTER, self._report_trouble, True)
        self._task = asyncio.create_task(self._follow())

    @property
    def is_followed(self) -> bool:
        return any(audience.followers for audience in self._audiences)

    @property
    def is_rushed(self) -> bool:
        if self.latest and self.latest.is_rushed:
            return True
        return len(self._announced_at) == RUSH and time.monotonic() - self._announced_at[0] < RUSH_SECONDS

    def wake(self) -> None:
        self._announced_at.append(time.monotonic())
        self._announced.set()

    def close(self) -> None:
        self._task.cancel()
        self._alarm.cancel()
        for audience in self._audiences:
            audience.close()

    async def _follow(self) -> None:
        while True:
            self._announced.clear()
            if await self._refresh():
                for audience in self._audiences:
                    audience.has_news.set()
            self.has_tried.set()
            await asyncio.sleep(self._rest())
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._announced.wait(), POLL_SECONDS)

    def _rest(self) -> float:
        """There is no use in reading much more often than anyone is told."""
        soonest = min((audience.rush_rest for audience in self._audiences if audience.followers), default=0)
        return max(REST_SECONDS, min(soonest / 2, POLL_SECONDS)) if self.is_rushed else REST_SECONDS

    async def _refresh(self) -> bool:
        """Whether there is news. While the source is away, sockets stay open with what they have."""
        try:
            found, is_well = await asyncio.to_thread(self._read)
        except Exception as error:
            if not self._failing:
                log.warning(
                    "feed_not_read", extra={"topic": self.topic, "error": error}, exc_info=not as_refusal(error)
                )
            self._failing = True
            return False
        if is_well:
            self._alarm.cancel()
            self._alarm = asyncio.get_running_loop().call_later(TROUBLE_AFTER, self._report_trouble, True)
            self._report_trouble(False)
        before, self.latest, self.missing, self._failing = self.latest, found, found is None, False
        return found is None or before is None or found.content != before.content

    def _read(self) -> tuple[Snapshot | None, bool]:
        try:
            found = self._source.read(self.topic)
            is_well = not (found and found.trouble)
            if not found or not self.latest or found.version > self.latest.version:
                return found, is_well
            if found.content != self.latest.content:
                self._source.renew(self.topic)
            return self.latest, is_well
        finally:
            close_old_connections()

    def _report_trouble(self, has_trouble: bool) -> None:
        if has_trouble != self.has_trouble:
            self.has_trouble = has_trouble
            self.changes.has_news.set()
