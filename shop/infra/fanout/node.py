"""The ASGI application of a live node: sockets and probes, and nothing else."""

import asyncio
import contextlib
import re
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.http.request import validate_host

from shop.infra.probes.readiness import needed_migrations, readiness

from .announcements import Listener
from .asgi import Receive, Scope, Send, respond
from .feed import Feed, Source
from .follower import Follower


class LiveNode:
    def __init__(self, routes: Mapping[str, Source]) -> None:
        """Each route is a regular expression for the whole path, with a group named `topic`."""
        self._routes = routes
        self._feeds: dict[str, Feed] = {}
        self._sockets = 0
        needed_migrations()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        serve = {"lifespan": self._live, "http": _answer_probe, "websocket": self._admit}[scope["type"]]
        await serve(scope, receive, send)

    async def _live(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        loop = asyncio.get_running_loop()
        self._listener = Listener(lambda topic: loop.call_soon_threadsafe(self._wake, topic))
        self._listener.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self._listener.stop()
        await send({"type": "lifespan.shutdown.complete"})

    def _wake(self, topic: str) -> None:
        if feed := self._feeds.get(topic):
            feed.wake()

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _origin_is_allowed(scope):
            return await respond(scope, send, 403, "This origin is not in ALLOWED_HOSTS.")
        if self._sockets >= settings.LIVE_MAX_SOCKETS:
            return await respond(scope, send, 503, "This node has no room for another socket.")
        for pattern, source in self._routes.items():
            if found := re.fullmatch(pattern, scope["path"]):
                with self._following(found["topic"], source, scope, send) as (feed, follower):
                    return await _serve(feed, follower, scope, receive, send)
        await respond(scope, send, 404, "There is nothing at this address.")

    @contextlib.contextmanager
    def _following(self, topic: str, source: Source, scope: Scope, send: Send) -> Iterator[tuple[Feed, Follower]]:
        """A feed lasts from its first socket to its last."""
        feed = self._feeds[topic] = self._feeds.get(topic) or Feed(topic, source)
        wants_changes = b"changes" in parse_qs(scope["query_string"], keep_blank_values=True)
        audience = feed.changes if wants_changes else feed.whole
        follower = Follower(audience, send)
        audience.followers.add(follower.catch_up)
        self._sockets += 1
        self._listener.wanted.set()
        try:
            yield feed, follower
        finally:
            self._sockets -= 1
            follower.close()
            audience.followers.remove(follower.catch_up)
            if not feed.is_followed:
                self._feeds.pop(topic).close()
            if not self._feeds:
                self._listener.wanted.clear()


async def _serve(feed: Feed, follower: Follower, scope: Scope, receive: Receive, send: Send) -> None:
    await feed.has_tried.wait()
    if feed.missing:
        return await respond(scope, send, 404, "There is nothing at this address.")
    if feed.latest is None:
        return await respond(scope, send, 503, "This cannot be read just now.")
    await follower.accept()
    while (await receive())["type"] != "websocket.disconnect":
        pass  # What a client says is ignored.


def _origin_is_allowed(scope: Scope) -> bool:
    """Browsers always name the page's origin, so a client that names none is no other site's page."""
    origins = [value.decode("latin-1") for name, value in scope["headers"] if name == b"origin"]
    try:
        return all(validate_host(urlsplit(origin).hostname or "", settings.ALLOWED_HOSTS) for origin in origins)
    except ValueError:
        return False


async def _answer_probe(scope: Scope, receive: Receive, send: Send) -> None:
    match scope["path"]:
        case "/livez":
            await respond(scope, send, 200, "ok")
        case "/readyz":
            await respond(scope, send, *await readiness())
        case _:
            await respond(scope, send, 404, "This node serves only WebSockets.")
