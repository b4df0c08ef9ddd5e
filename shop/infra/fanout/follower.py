"""One socket. It has no queue: whenever it can take a message, it is brought up to the latest."""

import asyncio
import contextlib

from .asgi import Send
from .audience import Audience
from .snapshot import Snapshot

TOPIC_GONE = 4404


class Follower:
    def __init__(self, audience: Audience, send: Send) -> None:
        self._audience = audience
        self._send = send
        self._is_open = False
        self._is_behind = False
        self._sent: Snapshot | None = None
        self._length = 0
        self._sending: asyncio.Task[None] | None = None

    async def accept(self) -> None:
        await self._send({"type": "websocket.accept"})
        self._is_open = True
        self.catch_up()

    def catch_up(self) -> int:
        """Returns the length of what was sent."""
        self._is_behind, self._length = True, 0
        if self._is_open and (self._sending is None or self._sending.done()):
            # Eager, so that it ends here and now unless the reader is slow. A slow one holds up nobody else.
            task = asyncio.Task(self._send_latest(), loop=asyncio.get_running_loop(), eager_start=True)
            self._sending = None if task.done() else task
        return self._length

    def close(self) -> None:
        self._is_open = False
        if self._sending:
            self._sending.cancel()

    async def _send_latest(self) -> None:
        feed = self._audience.feed
        # uvicorn raises the second if it has begun to close the socket by itself.
        with contextlib.suppress(OSError, RuntimeError):
            while self._is_behind and (latest := feed.latest):
                text = self._audience.message(self._sent, latest)
                self._is_behind, self._sent, self._length = False, latest, len(text)
                if text:
                    await self._send({"type": "websocket.send", "text": text})
            if feed.missing:
                self._is_open = False
                await self._send({"type": "websocket.close", "code": TOPIC_GONE})
