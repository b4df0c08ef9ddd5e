"""What a signed-in shopper's pages send. The waiting follows shop/storefront/static/storefront/waiting.js."""

import asyncio
import contextlib
import gzip
import json
import math
import random
import secrets
import time
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode, urlsplit

from loadtests.bench.websocket import Socket, connect
from loadtests.details import ADDRESS
from loadtests.management import DemoSale
from loadtests.site import Site

from .browser import Browser, Failed, Traffic

DRAW_PARTS, DRAW_READS_A_SECOND, LONGEST_DRAW_SECONDS = 100, 5000, 4
RUSH, FOLLOW_WITHIN, POLL_SECONDS = 500, 4, 3
FORM = "Content-Type: application/x-www-form-urlencoded\r\n"


@lru_cache(maxsize=256)
def _queue_in(message: bytes) -> dict[str, Any]:
    """Thousands get the same message."""
    news = json.loads(message)
    return news.get("changes", news).get("queue") or {}


@lru_cache(maxsize=16)
def _queue_on_page(compressed: bytes) -> dict[str, Any]:
    known = gzip.decompress(compressed).partition(b'id="known" type="application/json">')[2].partition(b"</script>")[0]
    return dict(json.loads(known)["sale"]["queue"])


class Shopper:
    def __init__(self, site: Site, sale: DemoSale, token: str, traffic: Traffic) -> None:
        self.browser = Browser(site, traffic, sessionid=token)
        self.queue: dict[str, Any] = {}  # The public numbers, as this page last heard them.
        self.place: dict[str, Any] = {}
        self.rank: tuple[int, float] | None = None  # Sorts as the line does.
        self.placed_at: float | None = None  # When the page could first show a number.
        self.order = ""
        self._sale, self._token, self._path = sale, token, f"/sales/{sale.sale}"
        self._socket: Socket | None = None
        self._following: asyncio.Task[None] | None = None
        self._has_news = asyncio.Event()
        self._asked_under: dict[str, Any] = {}

    async def join(self) -> bool:
        """False if the sale has sold out."""
        await self.browser.request("sale page", "GET", f"{self._path}/")
        self.queue = _queue_on_page((await self.browser.request("queue page", "GET", f"{self._path}/queue/")).body)
        if not (is_rush := self.queue["crowd"] >= RUSH):
            self._begin_following(after=0)
        await self._ask("join", "POST")
        if is_rush:
            self._begin_following(after=FOLLOW_WITHIN * random.uniform(0.5, 1))
        if self.place["state"] == "outside":
            return False
        # With neither, they went straight to the front, behind all who drew a lot.
        self.rank = (0, float(self.place["lot"])) if self.place["lot"] else (1, self.place["ticket"] or 0)
        return True

    async def wait_for_turn(self) -> bool:
        """False if the sale sells out first."""
        while self.place["state"] == "waiting" and self.queue["status"] != "sold_out":
            self._has_news.clear()
            if self._following and self._following.done():
                self._following.result()
            if self._socket and self._socket.is_closed:
                raise Failed("socket: closed")
            if not await self._ask_if_needed():
                if self._following and self._following.done():  # No poll is under way.
                    self.browser.hang_up()
                await self._has_news.wait()
        return bool(self.place["state"] == "admitted")

    async def buy(self) -> None:
        sku, key = self._sale.skus[0], secrets.token_hex(16)
        path = f"{self._path}/buy/?{urlencode({'sku': sku, 'key': key})}"
        self.leave()
        await self.browser.request("buy page", "GET", path)
        await self._follow()
        await _think()
        form = urlencode({"quantity": 1, "key": key, "csrfmiddlewaretoken": self.browser.cookies["csrftoken"]})
        reply = await self.browser.request("buy", "POST", path, form, expect=302, headers=FORM)
        if not (target := reply.headers["location"]).startswith("/orders/"):
            raise Failed("buy: sent back to the queue")
        self.order = target.split("/")[2]
        self.leave()

    async def pay(self, gateway_site: Site) -> None:
        await self.browser.request("order page", "GET", f"/orders/{self.order}/")
        await _think()
        order, own = f"/api/v1/orders/{self.order}", f"X-Session-Token: {self._token}\r\n"
        body, headers = json.dumps({"address": ADDRESS}), f"{own}Content-Type: application/json\r\n"
        started = await self.browser.request("start payment", "POST", f"{order}/payments", body, headers=headers)
        gateway, page = Browser(gateway_site, self.browser.traffic), urlsplit(started.json()["url"]).path
        await gateway.request("gateway", "POST", page, "outcome=paid&webhook=once", expect=303, headers=FORM)
        gateway.hang_up()
        while (await self.browser.request("order status", "GET", order, headers=own)).json()["status"] != "paid":
            await _think()

    def leave(self) -> None:
        if self._following:
            self._following.cancel()
        self.browser.hang_up()
        if self._socket:
            self._socket.on_close = None
            self._socket.transport.abort()

    def _begin_following(self, *, after: float) -> None:
        async def poll_until_the_socket_opens() -> None:
            await asyncio.sleep(after)
            opening = asyncio.create_task(self._follow())
            try:
                while not (await asyncio.wait([opening], timeout=POLL_SECONDS * random.uniform(0.5, 1.5)))[0]:
                    self._hear((await self.browser.request("poll", "GET", f"/api/v1{self._path}")).body)
                opening.result()
            finally:
                opening.cancel()

        self._following = asyncio.create_task(poll_until_the_socket_opens())
        self._following.add_done_callback(lambda _: self._has_news.set())

    async def _follow(self) -> None:
        began = time.perf_counter()
        try:
            self._socket = await connect(self.browser.site, f"/ws{self._path}?changes", self._hear)
        except OSError as error:
            raise Failed(f"socket: {str(error) or type(error).__name__}") from error
        self._socket.on_close = self._has_news.set
        self.browser.traffic.waits["socket"].append(time.perf_counter() - began)

    def _hear(self, message: bytes) -> None:
        self._learn(_queue_in(message))

    def _learn(self, news: dict[str, Any]) -> None:
        if any(self.queue.get(name) != value for name, value in news.items() if name != "crowd"):
            self._has_news.set()
        self.queue = self.queue | news

    async def _ask_if_needed(self) -> bool:
        queue, place = self.queue, self.place
        changed = {name for name, value in queue.items() if value != self._asked_under.get(name)}
        if queue["line"] != place["line"]:
            return "line" in changed and await self._ask(within=10)
        if place["lot"]:
            return not queue["draws"] and await self._read_draw()
        if place["ticket"] is None:
            within = min(place["position"] / 10, 10)
            return bool(changed & {"serving", "back", "roll"}) and await self._ask(within=within)
        if place["ticket"] <= queue["serving"]:
            await asyncio.sleep(place["heard_at"] + 1 - time.monotonic())
            return await self._ask(within=0.5)
        return place["ticket"] <= queue["called"] and queue["roll"] > place["roll"] and await self._ask(within=5)

    async def _ask(self, name: str = "ask for place", method: str = "GET", *, within: float = 0) -> bool:
        await asyncio.sleep(within * random.random())
        self._asked_under = self.queue
        self._take((await self.browser.request(name, method, f"{self._path}/queue/ticket/")).json())
        return True

    async def _read_draw(self) -> bool:
        lot = float(self.place["lot"])
        await asyncio.sleep(lot * min(self.queue["crowd"] / DRAW_READS_A_SECOND, LONGEST_DRAW_SECONDS))
        path = f"{self._path}/queue/draw/{math.floor(lot * DRAW_PARTS)}/"
        part = (await self.browser.request("draw", "GET", path)).json()
        with contextlib.suppress(ValueError):  # It has reached the front already.
            self._take(self.place | {"lot": None, "ticket": part["first"] + part["lots"].index(self.place["lot"])})
            return True
        return await self._ask(within=0.5)

    def _take(self, place: dict[str, Any]) -> None:
        self.place = place | {"heard_at": time.monotonic()}
        if self.placed_at is None and (place["ticket"] or place["position"] is not None):
            self.placed_at = time.monotonic()


async def _think() -> None:
    await asyncio.sleep(random.uniform(0.5, 2))
