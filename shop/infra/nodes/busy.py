"""The answer to a request that there is no room for.

It must cost far less than serving, or refusing would itself overload the node. So the request is not even parsed.
"""

import json
import re
import socket
from functools import cache
from http import HTTPStatus

from shop.infra.refusals import Busy

TITLE = HTTPStatus(Busy.status).phrase
PROBLEM = json.dumps({"status": Busy.status, "code": Busy.code, "title": TITLE, "detail": Busy.message})
# NGINX serves the stylesheet, for its own page of this kind.
PAGE = f"""<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Back in a moment</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/unavailable.css">
<main><p class="code" aria-hidden="true">{Busy.status}</p><h1>Back in a moment</h1><p>{Busy.message}</p></main>
</html>
"""
RELOAD_PAGE_AFTER = 5

_FIRST_LINE = re.compile(rb"(\w+) (/api/)?")
_FRAMING = re.compile(rb"\r\n(content-length|transfer-encoding|connection) *: *([^\r]*)")


def say_busy(client: socket.socket, *, may_keep: bool) -> bool:
    """Never blocks. Returns whether the connection can take another request."""
    try:
        request = client.recv(65536, socket.MSG_DONTWAIT)
        found, keep = _FIRST_LINE.match(request), may_keep and _is_one_whole_request(request)
        response = _response(method=found[1] if found else b"", api=bool(found and found[2]), keep=keep)
        return client.send(response, socket.MSG_DONTWAIT) == len(response) and keep
    except OSError:
        return False


def _is_one_whole_request(request: bytes) -> bool:
    """In any doubt it is not: a byte too many or too few would be taken for part of the next one."""
    head, blank_line, body = request.partition(b"\r\n\r\n")
    framing = [header for header in _FRAMING.findall(head.lower()) if header != (b"connection", b"keep-alive")]
    is_exact = framing == [(b"content-length", b"%d" % len(body))] or not (framing or body)
    return bool(blank_line) and is_exact and head.partition(b"\r\n")[0].endswith(b" HTTP/1.1")


def _response(*, method: bytes, api: bool, keep: bool) -> bytes:
    head, body = _head_and_body(api, keep, reloads=method == b"GET" and not api)
    return head if method == b"HEAD" else head + body


@cache
def _head_and_body(api: bool, keep: bool, *, reloads: bool) -> tuple[bytes, bytes]:
    body = (PROBLEM if api else PAGE).encode()
    lines = [
        f"HTTP/1.1 {Busy.status} {TITLE}",
        f"Retry-After: {Busy.retry_after}",
        *([f"Refresh: {RELOAD_PAGE_AFTER}"] if reloads else []),
        "Cache-Control: no-store",
        f"Content-Type: {'application/problem+json' if api else 'text/html; charset=utf-8'}",
        f"Content-Length: {len(body)}",
        f"Connection: {'keep-alive' if keep else 'close'}",
    ]
    return "\r\n".join([*lines, "", ""]).encode(), body
