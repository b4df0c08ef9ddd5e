"""One socket. It has no queue: whenever it can take a message, it gets the latest."""

import asyncio
import contextlib

from .asgi import Send
from .feed import Feed, Snapshot

TOPIC_GONE = 4404


class Follower:
    def __init__(self, feed: Feed, send: Send) -> None:
        self._feed = feed
        self._send = send
        self._is_open = False
        self._sent: Snapshot | None = None
        self._sending: asyncio.Task[None] | None = None

    async def accept(self) -> None:
        await self._send({"type": "websocket.accept"})
        self._is_open = True
        self.catch_up()

    def catch_up(self) -> None:
        if self._is_open and (self._sending is None or self._sending.done()):
            # Eager, so that it ends here and now unless the reader is slow. A slow one holds up nobody else.
            task = asyncio.Task(self._send_latest(), loop=asyncio.get_running_loop(), eager_start=True)
            self._sending = None if task.done() else task

    def close(self) -> None:
        self._is_open = False
        if self._sending:
            self._sending.cancel()

    async def _send_latest(self) -> None:
        # uvicorn raises the second if it has begun to close the socket by itself.
        with contextlib.suppress(OSError, RuntimeError):
            while (latest := self._feed.latest) and latest is not self._sent:
                self._sent = latest
                await self._send({"type": "websocket.send", "text": latest.text})
            if self._feed.missing:
                self._is_open = False
                await self._send({"type": "websocket.close", "code": TOPIC_GONE})
