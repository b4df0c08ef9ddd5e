"""The answer to a request that there is no room for. It never reaches Django, so it costs little."""

import json
from functools import cache
from http import HTTPStatus

from shop.infra.refusals import Busy

TITLE = HTTPStatus(Busy.status).phrase
PROBLEM = json.dumps({"status": Busy.status, "code": Busy.code, "title": TITLE, "detail": Busy.message})
PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    f'<title>{TITLE}</title><p style="font: 1.2rem system-ui; margin: 20vh 1rem; text-align: center">{Busy.message}'
)


@cache
def busy_response(*, api: bool, with_body: bool, keep_alive: bool) -> bytes:
    kind, body = ("application/problem+json", PROBLEM) if api else ("text/html; charset=utf-8", PAGE)
    head = (
        f"HTTP/1.1 {Busy.status} {TITLE}\r\nRetry-After: {Busy.retry_after}\r\nCache-Control: no-store\r\n"
        f"Content-Type: {kind}\r\nContent-Length: {len(body.encode())}\r\n"
        f"Connection: {'keep-alive' if keep_alive else 'close'}\r\n\r\n"
    )
    return (head + body if with_body else head).encode()
