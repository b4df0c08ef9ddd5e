"""The same for a live node: an id for each socket, a count of them, and `/metrics`."""

from collections.abc import Awaitable, Callable

from django.conf import settings
from prometheus_client import Counter, Gauge

from shop.infra.fanout.asgi import Receive, Scope, Send
from shop.infra.request_id import accept, request_id

from . import scraping
from .pools import watch_pools

type Application = Callable[[Scope, Receive, Send], Awaitable[None]]

OPEN = Gauge("doorbuster_sockets", "WebSockets that are open, or in their handshake.", multiprocess_mode="livesum")
LIMIT = Gauge("doorbuster_sockets_limit", "WebSockets that the node has room for.", multiprocess_mode="livesum")
HANDSHAKES = Counter("doorbuster_socket_handshakes", "WebSockets that were asked for.")


def observe_sockets(application: Application) -> Application:
    async def observed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            request_id.set(accept(_header(scope, b"x-request-id"), peer=(scope.get("client") or [""])[0]))
            HANDSHAKES.inc()
            with OPEN.track_inprogress():
                return await application(scope, receive, send)
        if scope["type"] == "lifespan":
            LIMIT.set(settings.LIVE_MAX_SOCKETS)
            watch_pools()
        elif scope["path"] == scraping.PATH:
            return await _answer_scrape(scope, send)
        await application(scope, receive, send)

    return observed


async def _answer_scrape(scope: Scope, send: Send) -> None:
    # It reads a few small files from memory. A thread might have to wait behind those that a dead server holds up.
    status, headers, body = scraping.scrape(
        authorization=_header(scope, b"authorization"),
        is_forwarded=bool(_header(scope, b"x-forwarded-for")),
        with_readings=False,
    )
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})


def _header(scope: Scope, wanted: bytes) -> str:
    return next((value.decode("latin-1") for name, value in scope["headers"] if name == wanted), "")
