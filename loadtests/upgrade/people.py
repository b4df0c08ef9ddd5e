"""Who is in the shop. Each is played by a thread, from before the upgrade until after it."""

import itertools
import json
import time
import uuid
from contextlib import suppress

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from loadtests.drills.witness import DrillOver

from .clients import App, Browser, Surprise
from .scene import OPEN, QUEUED, QUEUERS, Scene

# What one release's pages may ask of a node of the other, which lacks it. See docs/upgrading.md.
FILE, WAITING_PAGE = "file", "waiting page"
AT_ONCE = 3  # Of the queue's buyers. This is no load test, and each node has one worker.


class Merchant(Browser):
    def control(self, sale: str, step: str, **fields: object) -> None:
        [(sale_id,)] = self.scene.sql("SELECT id FROM sales_sale WHERE slug = %s", sale)
        room = self.open("admin", f"/admin/sales/sale/{sale_id}/control/")
        self.post("admin", room.url, {"step": step, **fields})


def buyer(client: App | Browser) -> None:
    """Keeps one hold and its payment page from first to last, and buys all the while."""
    scene, first_key = client.scene, uuid.uuid4().hex
    client.sign_in()
    scene.orders.add(first := client.order(OPEN, first_key))
    first_page = client.start_payment(first)
    for whim in itertools.cycle(["pay", "pay late", "pay", "cancel"]):
        if scene.closing:
            break
        scene.orders.add(order_id := client.order(OPEN, uuid.uuid4().hex))
        page = client.start_payment(order_id)
        if whim != "pay":
            client.cancel(order_id)
        if whim != "cancel":
            client.pay(page)
            (scene.paid if whim == "pay" else scene.paid_late).add(order_id)
        scene.witness.pause(1.5)

    if App(scene, client.email, client.token).order(OPEN, first_key) != first:
        raise Surprise(f"doubled order: the key of {first} made another")
    if client.start_payment(first) != first_page:
        raise Surprise(f"lost payment: order {first} was given a second page")
    client.pay(first_page)
    scene.paid.add(first)


def queuer(client: App | Browser, number: int) -> None:
    """Joins in order, watches that their place never gets worse, and buys in their turn."""
    scene, path = client.scene, f"/sales/{QUEUED}/queue"
    while len(scene.joined) < number or (number >= QUEUERS and not _upgrade_has_begun(scene)):
        scene.witness.pause(0.05)
    try:
        _join(client, is_latecomer=number >= QUEUERS)
    finally:
        scene.joined.append(client.email)

    best = float("inf")
    while True:
        place = client.api("place", "GET", path, refusable=True)
        if "position" not in place or place["position"] > best:
            now = place.get("position") or place["code"]
            raise Surprise(f"lost place: {client.email} was number {best}, and then was told {now}")
        best = place["position"]
        # All but the first two sit on their turns, so that some turns of the old release are used on the new.
        if place["state"] == "admitted" and (number < 2 or scene.closing):
            break
        if isinstance(client, Browser) and best:
            _look_at_waiting_page(client)
        scene.witness.pause(5)

    while number - len(scene.served) >= AT_ONCE:
        scene.witness.pause(0.1)
    scene.orders.add(order_id := client.order(QUEUED, uuid.uuid4().hex))
    client.pay(client.start_payment(order_id))
    scene.paid.add(order_id)
    scene.served.append(client.email)


def _join(client: App | Browser, *, is_latecomer: bool) -> None:
    if isinstance(client, Browser):
        client.session.cookies.set("sessionid", client.token)
    if isinstance(client, Browser) and not is_latecomer:
        client.post("join", client.open(WAITING_PAGE, f"/sales/{QUEUED}/queue/").url, {})
    else:
        client.api("join", "POST", f"/sales/{QUEUED}/queue")


def _look_at_waiting_page(browser: Browser) -> None:
    page = browser.open(WAITING_PAGE, f"/sales/{QUEUED}/queue/")
    if 'id="known"' in page.text:  # The page that everyone shares, whose script asks for the ticket.
        browser.ask(WAITING_PAGE, "GET", f"{page.url}ticket/", [200, 404])


def _upgrade_has_begun(scene: Scene) -> bool:
    return min(scene.mixed.began, scene.stopped.began) < time.monotonic()


def newcomer(scene: Scene, email: str) -> None:
    """Signs in afresh, again and again, and uses the session at once."""
    kinds: list[type[App | Browser]] = [Browser, App]
    for kind in itertools.cycle(kinds):
        (client := kind(scene, email)).sign_in()
        client.api("page", "GET", "/orders")
        scene.witness.pause(4)


def reader(browser: Browser) -> None:
    while True:
        for path in ("/", f"/sales/{OPEN}/", "/sales/midnight/", f"/api/v1/sales/{QUEUED}"):
            page = browser.open("page", path)
            for file in page.files if path == f"/sales/{OPEN}/" else ():
                browser.ask(FILE, "GET", file, [200, 404])
            # This page is not cached, and only the new release's offers a code.
            sign_in = browser.open("page", "/accounts/login/")
            browser.scene.releases_seen.append("new" if "/accounts/login/code/" in sign_in.text else "old")
            browser.scene.witness.pause(0.5)


def listener(scene: Scene) -> None:
    url = scene.url(f"/ws/sales/{OPEN}", of="nginx").replace("http", "ws", 1)
    while True:
        with suppress(OSError, WebSocketException), connect(url, proxy=None, close_timeout=1) as socket:
            while not scene.witness.over.is_set():
                with suppress(TimeoutError):
                    scene.sold_on_socket = json.loads(socket.recv(0.5))["offers"][0]["sold"]
            raise DrillOver
        scene.witness.pause(0.5)
