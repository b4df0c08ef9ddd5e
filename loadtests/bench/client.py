"""An HTTP client light enough not to be what is measured: one request, on a new connection."""

import errno
import json
import secrets
import selectors
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from selectors import EVENT_READ, EVENT_WRITE

from deploy.local.errors import DevError
from deploy.local.ports import HOST
from loadtests.management import DemoSale

type Answered = Callable[[int, bytes], None]  # Given the status and the body.

NO_ANSWER = 0
LONGEST_SECONDS = 600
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


def read(reply: bytes) -> tuple[int, bytes]:
    """The status and the body."""
    return int(reply[9:12] or NO_ANSWER), reply.partition(b"\r\n\r\n")[2]


class Calls:
    """Requests under way. asyncio would take half as much CPU again for each, from the shop that shares the cores."""

    def __init__(self, port: int) -> None:
        self._port, self._selector = port, selectors.DefaultSelector()
        self._give_up_at = time.monotonic() + LONGEST_SECONDS

    def __len__(self) -> int:
        return len(self._selector.get_map())

    def send(self, request: bytes, answered: Answered) -> None:
        call = _Call(request, answered)
        call.socket.setblocking(False)
        call.socket.connect_ex((HOST, self._port))
        call.write()
        self._selector.register(call.socket, EVENT_WRITE if call.unsent else EVENT_READ, call)

    def wait(self, seconds: float) -> None:
        """Until a socket has news, or for this long."""
        for key, _ in self._selector.select(seconds):
            if (call := key.data).unsent:
                call.write()
                self._selector.modify(key.fd, EVENT_WRITE if call.unsent else EVENT_READ, call)
            elif call.has_ended():
                self._selector.unregister(key.fd)
                call.socket.close()
                call.answered(*read(call.reply))

    def finish(self) -> None:
        while self:
            self.wait(1)
            if time.monotonic() > self._give_up_at:
                raise DevError(f"{len(self)} requests were still under way after {LONGEST_SECONDS} s.")
        self._selector.close()


class _Call:
    def __init__(self, request: bytes, answered: Answered) -> None:
        self.socket, self.unsent, self.answered, self.reply = socket.socket(), request, answered, b""

    def write(self) -> None:
        try:
            self.unsent = self.unsent[self.socket.send(self.unsent) :]
        except OSError as error:
            if error.errno not in {errno.EAGAIN, errno.ENOTCONN}:  # Else it is still connecting.
                self.unsent = b""

    def has_ended(self) -> bool:
        try:
            while more := self.socket.recv(65536):
                self.reply += more
        except OSError as error:
            return error.errno != errno.EAGAIN
        return True
