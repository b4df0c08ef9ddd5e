"""A feed's sockets that want the same kind of message. It is written once, and sent at an affordable pace."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from itertools import batched
from typing import TYPE_CHECKING

from .snapshot import Reshaped, Snapshot, as_text, changes

if TYPE_CHECKING:
    from .feed import Feed

SOCKETS_AT_A_TIME = 250
MESSAGE_BYTES = 4000  # What any message counts as, on top of its length.
BYTES_A_SECOND = 50_000_000
RUSH_BYTES_A_SECOND = 4_000_000  # Whatever is making so many changes needs the cores.
LONGEST_REST = 3
HEARTBEAT_SECONDS = 3  # A page cannot see pings.
GLANCE_SECONDS = 0.1


class Audience:
    """These get whole snapshots."""

    heartbeat: float | None = None

    def __init__(self, feed: "Feed") -> None:
        self.feed = feed
        self.followers: set[Callable[[], int]] = set()  # Each sends what it lacks, and returns the length.
        self.has_news = asyncio.Event()
        self.rush_rest = 0.0
        self._task = asyncio.create_task(self._keep_telling())

    def close(self) -> None:
        self._task.cancel()

    def message(self, sent: Snapshot | None, latest: Snapshot) -> str:
        """For a socket that was last told of `sent`. Empty if there is nothing to say."""
        return "" if latest is sent else latest.text

    async def _keep_telling(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.has_news.wait(), self.heartbeat)
            self.has_news.clear()
            began, cost = time.monotonic(), await self._tell()
            self.rush_rest = min(cost / RUSH_BYTES_A_SECOND, LONGEST_REST)
            await asyncio.sleep(min(cost / BYTES_A_SECOND, LONGEST_REST) - (time.monotonic() - began))
            while self.feed.is_rushed and time.monotonic() < began + self.rush_rest:
                await asyncio.sleep(GLANCE_SECONDS)

    async def _tell(self) -> int:
        cost = 0
        for some in batched(list(self.followers), SOCKETS_AT_A_TIME):
            cost += sum(MESSAGE_BYTES + length for tell in some if (length := tell()))
            await asyncio.sleep(0)  # Handshakes, pings and probes get their turn.
        return cost


class ChangesAudience(Audience):
    """These get one whole snapshot and then what changes, with word of how the node is."""

    heartbeat = HEARTBEAT_SECONDS

    def __init__(self, feed: "Feed") -> None:
        super().__init__(feed)
        self._written_for: object = None
        self._written: dict[int | None, str] = {}  # By the version that a socket has. Most have the same.

    def message(self, sent: Snapshot | None, latest: Snapshot) -> str:
        status = {"version": latest.version, "trouble": self.feed.has_trouble}
        if status != self._written_for:
            self._written_for, self._written = status, {}
        known = sent.version if sent else None
        if known not in self._written:
            news = latest.content
            with contextlib.suppress(Reshaped):
                news = {"changes": changes(sent.content, latest.content)} if sent else news
            self._written[known] = as_text(news | status)
        return self._written[known]
