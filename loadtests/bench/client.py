"""An HTTP client light enough not to be what is measured: one request, on a new connection."""

import asyncio
import json
import secrets
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import cast

from deploy.local.ports import HOST
from loadtests.management import DemoSale

NO_ANSWER = 0
HEADERS = f"HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\n"


def page(path: str) -> bytes:
    return f"GET {path} {HEADERS}\r\n".encode()


def post(path: str, body: object, token: str = "") -> bytes:
    text, own = json.dumps(body), f"X-Session-Token: {token}\r\n" if token else ""
    framing = f"Content-Type: application/json\r\nContent-Length: {len(text)}\r\n"
    return f"POST {path} {HEADERS}{own}{framing}\r\n{text}".encode()


def orders(sale: DemoSale, tokens: Iterable[str]) -> Iterator[bytes]:
    """Each token orders one unit, of the sale's offers in turn."""
    head = f"POST /api/v1/sales/{sale.sale}/orders {HEADERS}Content-Type: application/json\r\n"
    bodies = [json.dumps({"lines": [{"sku": sku, "quantity": 1}]}) for sku in sale.skus]
    for token, body in zip(tokens, cycle(bodies)):
        own = f"X-Session-Token: {token}\r\nIdempotency-Key: {secrets.token_hex(16)}\r\n"
        yield f"{head}{own}Content-Length: {len(body)}\r\n\r\n{body}".encode()


async def send(port: int, request: bytes) -> tuple[int, bytes]:
    """The status and the body."""
    loop = asyncio.get_running_loop()
    answered: asyncio.Future[bytes] = loop.create_future()
    try:
        await loop.create_connection(lambda: _Exchange(request, answered), HOST, port)
    except OSError:
        return NO_ANSWER, b""
    reply = await answered
    return int(reply[9:12] or NO_ANSWER), reply.partition(b"\r\n\r\n")[2]


class _Exchange(asyncio.Protocol):
    def __init__(self, request: bytes, answered: asyncio.Future[bytes]) -> None:
        self.request, self.answered, self.reply = request, answered, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).write(self.request)

    def data_received(self, data: bytes) -> None:
        self.reply += data

    def connection_lost(self, error: Exception | None) -> None:
        if not self.answered.done():
            self.answered.set_result(self.reply)
