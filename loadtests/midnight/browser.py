"""One shopper's HTTP connection, and the count of everyone's requests."""

import asyncio
import gzip
import json
import random
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from loadtests.site import Site

PATIENCE = 15  # As in turn.js.
FROM_THE_CACHE = {"HIT", "UPDATING", "STALE"}


class Failed(Exception):
    """The journey ends here, and fails the run."""


@dataclass
class Reply:
    status: int
    headers: dict[str, str]
    body: bytes

    def json(self) -> Any:
        return json.loads(gzip.decompress(self.body) if "content-encoding" in self.headers else self.body)

    @property
    def was_shed(self) -> bool:
        """A problem document says whether the shop was busy or down. The 503 page is the same for both."""
        is_down = (
            "json" in self.headers.get("content-type", "") and self.status == 503 and self.json()["code"] != "busy"
        )
        return self.status in {429, 503} and "retry-after" in self.headers and not is_down


@dataclass
class Traffic:
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # By the request's name.
    shed: Counter[str] = field(default_factory=Counter)
    past_the_cache: Counter[str] = field(default_factory=Counter)


class Browser:
    def __init__(self, site: Site, traffic: Traffic, **cookies: str) -> None:
        self.site, self.traffic, self.cookies = site, traffic, cookies
        self._one_at_a_time = asyncio.Lock()
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def request(
        self, name: str, method: str, path: str, body: str = "", *, expect: int = 200, headers: str = ""
    ) -> Reply:
        """A shed request is tried again when the shop says. `headers` are whole lines."""
        while True:
            began = time.perf_counter()
            try:
                async with self._one_at_a_time, asyncio.timeout(PATIENCE):
                    reply = await self._exchange(method, path, body, headers)
            except (OSError, asyncio.IncompleteReadError) as error:
                raise Failed(f"{name}: {type(error).__name__}") from error
            if not reply.was_shed:
                break
            self.traffic.shed[name] += 1
            await asyncio.sleep(float(reply.headers["retry-after"]) + random.random())
        self.traffic.waits[name].append(time.perf_counter() - began)
        self.traffic.past_the_cache[name] += reply.headers.get("x-cache") not in FROM_THE_CACHE
        if reply.status != expect:
            raise Failed(f"{name}: HTTP {reply.status}")
        return reply

    def hang_up(self) -> None:
        if self._streams:
            self._streams[1].close()
            self._streams = None

    async def _exchange(self, method: str, path: str, body: str, headers: str) -> Reply:
        if self._streams is None or self._streams[0].at_eof():
            self.hang_up()
            self._streams = await asyncio.open_connection(self.site.host, self.site.port, ssl=self.site.tls)
        reader, writer = self._streams
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        usual = f"{self.site.headers}Accept-Encoding: gzip\r\nSec-Fetch-Site: same-origin\r\nCookie: {cookies}\r\n"
        writer.write(f"{method} {path} HTTP/1.1\r\n{usual}{headers}Content-Length: {len(body)}\r\n\r\n{body}".encode())

        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").rstrip().split("\r\n")
        reply = Reply(int(first[9:12]), {}, b"")
        for line in lines:
            name, _, value = line.partition(": ")
            reply.headers[name.lower()] = value
            if name.lower() == "set-cookie":
                self.cookies.update([value.partition(";")[0].partition("=")[::2]])
        if "content-length" in reply.headers:
            reply.body = await reader.readexactly(int(reply.headers["content-length"]))
        elif "transfer-encoding" in reply.headers:
            while size := int(await reader.readuntil(b"\r\n"), 16):
                reply.body += (await reader.readexactly(size + 2))[:-2]
            await reader.readuntil(b"\r\n")
        else:
            reply.body = await reader.read()
        if reply.headers.get("connection") == "close":
            self.hang_up()
        return reply
