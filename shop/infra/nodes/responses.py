"""Gunicorn's response, with its headers and the start of its body in one write."""

import time
from functools import lru_cache
from typing import Any

from gunicorn.http import wsgi
from gunicorn.util import http_date

_date = lru_cache(maxsize=1)(http_date)


class WholeResponse(wsgi.Response):  # type: ignore[misc]
    """Once NGINX has the headers it cannot ask another node, so a worker that died then would leave half a page."""

    sock: Any

    def default_headers(self) -> list[str]:
        """Gunicorn's own works out the date for each response."""
        major, minor = self.req.version
        connection = "close" if self.should_close() else "keep-alive"
        framing = ["Transfer-Encoding: chunked\r\n"] if self.chunked else []
        status = f"HTTP/{major}.{minor} {self.status}\r\n"
        return [status, f"Date: {_date(int(time.time()))}\r\n", f"Connection: {connection}\r\n", *framing]

    def write(self, body: bytes) -> None:
        if self.headers_sent:
            super().write(body)
            return
        client, self.sock = self.sock, (collected := _Collected())
        try:
            super().write(body)
        finally:
            self.sock = client
            client.sendall(collected)


class _Collected(bytearray):
    """Stands in for the socket."""

    sendall = bytearray.extend
