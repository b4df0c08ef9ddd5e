"""One topic in one process: its latest snapshot, read once for all the sockets that follow it."""

import asyncio
import contextlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from typing import Any, Protocol

from django.core.serializers.json import DjangoJSONEncoder
from django.db import close_old_connections

from shop.infra.refusals import as_refusal

log = logging.getLogger(__name__)

REST_SECONDS = 0.1  # After each reading. Changes that come meanwhile are merged into the next.
POLL_SECONDS = 0.4  # After the rest, for changes that nobody announced.
SOCKETS_AT_A_TIME = 250


@dataclass(frozen=True)
class Snapshot:
    version: int
    content: dict[str, Any]

    @cached_property
    def text(self) -> str:
        return json.dumps({**self.content, "version": self.version}, cls=DjangoJSONEncoder, separators=(",", ":"))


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
        self.has_tried = asyncio.Event()
        self.announced = asyncio.Event()
        self.followers: set[Callable[[], None]] = set()
        self._source = source
        self._failing = False
        self._task = asyncio.create_task(self._follow())

    def close(self) -> None:
        self._task.cancel()

    async def _follow(self) -> None:
        while True:
            self.announced.clear()
            if await self._refresh():
                await self._tell_followers()
            self.has_tried.set()
            await asyncio.sleep(REST_SECONDS)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.announced.wait(), POLL_SECONDS)

    async def _refresh(self) -> bool:
        """Whether there is news. While the source is away, sockets stay open with what they have."""
        try:
            found = await asyncio.to_thread(self._read)
        except Exception as error:
            if not self._failing:
                log.warning(
                    "feed_not_read", extra={"topic": self.topic, "error": error}, exc_info=not as_refusal(error)
                )
            self._failing = True
            return False
        before, self.latest, self.missing, self._failing = self.latest, found, found is None, False
        return found is None or before is None or found.content != before.content

    def _read(self) -> Snapshot | None:
        try:
            found = self._source.read(self.topic)
            if not found or not self.latest or found.version > self.latest.version:
                return found
            if found.content != self.latest.content:
                self._source.renew(self.topic)
            return self.latest
        finally:
            close_old_connections()

    async def _tell_followers(self) -> None:
        for some in batched(list(self.followers), SOCKETS_AT_A_TIME):
            for tell in some:
                tell()
            await asyncio.sleep(0)  # Handshakes, pings and probes get their turn.
