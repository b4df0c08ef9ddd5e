"""Just enough of a WebSocket client. A library's would be slower than what it measures."""

import asyncio
import base64
import contextlib
import os
from collections.abc import AsyncIterator, Callable, Iterable
from itertools import batched
from typing import Any

from loadtests.site import Site

PATIENCE = 30
OPENING_AT_ONCE = 200
TEXT, PING, PONG = 0x81, 0x89, 0x8A

type Hear = Callable[[bytes], object]


class Socket(asyncio.Protocol):
    def __init__(self, site: Site, path: str, hear: Hear) -> None:
        self._site = site
        self._path, self._hear, self._unread, self._is_open = path, hear, b"", False
        self.is_closed = False
        self.on_close: Callable[[], object] | None = None
        self.greeted: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        key = base64.b64encode(os.urandom(16)).decode()
        transport.write(
            f"GET {self._path} HTTP/1.1\r\n{self._site.headers}Upgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n\r\n".encode()
        )

    def connection_lost(self, error: Exception | None) -> None:
        self.is_closed = True
        if self.on_close:
            self.on_close()
        if not self.greeted.done():
            self.greeted.set_exception(ConnectionError(self._unread[:12].decode(errors="replace") or "closed"))

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if not self._is_open:
            if b"\r\n\r\n" not in self._unread:
                return
            if not self._unread.startswith(b"HTTP/1.1 101"):
                self.transport.close()
                return
            self._unread, self._is_open = self._unread.partition(b"\r\n\r\n")[2], True
        while len(unread := self._unread) >= 2:
            start = {126: 4, 127: 10}.get(unread[1], 2)
            end = start + (int.from_bytes(unread[2:start]) or unread[1])
            if len(unread) < end:
                return
            payload, self._unread = unread[start:end], unread[end:]
            if unread[0] == PING:
                self.transport.write(bytes([PONG, 0x80 | len(payload), 0, 0, 0, 0]) + payload)
            elif unread[0] == TEXT:
                self._hear(payload)
                if not self.greeted.done():
                    self.greeted.set_result(None)


async def connect(site: Site, path: str, hear: Hear) -> Socket:
    """Returns once the first message has been heard."""
    async with asyncio.timeout(PATIENCE):
        _, socket = await asyncio.get_running_loop().create_connection(
            lambda: Socket(site, path, hear), site.host, site.port, ssl=site.tls
        )
        await socket.greeted
    return socket


@contextlib.asynccontextmanager
async def open_sockets(port: int, path: str, listeners: Iterable[Hear]) -> AsyncIterator[None]:
    sockets: list[Socket] = []
    try:
        for some in batched(listeners, OPENING_AT_ONCE):
            sockets += await asyncio.gather(*(connect(Site.local(port), path, hear) for hear in some))
        yield
    finally:
        for each in sockets:
            each.transport.abort()
