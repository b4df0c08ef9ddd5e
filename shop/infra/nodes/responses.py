"""Gunicorn's response, with its headers and the start of its body in one write."""

from typing import Any

from gunicorn.http import wsgi


class WholeResponse(wsgi.Response):  # type: ignore[misc]
    """Once NGINX has the headers it cannot ask another node, so a worker that died then would leave half a page."""

    sock: Any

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
