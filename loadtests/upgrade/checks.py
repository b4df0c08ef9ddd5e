"""What must hold after an upgrade. Each check gives what it finds wrong."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import requests

from loadtests.drills.witness import Answer

from .people import FILE, WAITING_PAGE
from .scene import OPEN, SETTINGS, Scene

SOLD = "SELECT count(*) FROM orders_order JOIN sales_sale s ON s.id = sale_id WHERE slug = %s AND status = 'paid'"


def failures(scene: Scene) -> tuple[list[Answer], list[Answer]]:
    """The requests that failed as the manual says that they may, and the others."""
    foretold: list[Answer] = []
    others: list[Answer] = []
    for answer in scene.witness.answers:
        if answer.failed or answer.status == 404:
            is_mismatch = answer.status == 404 and answer.step in {FILE, WAITING_PAGE} and scene.mixed.covers(answer)
            (foretold if is_mismatch or scene.stopped.covers(answer) else others).append(answer)
    return foretold, others


def open_ends(scene: Scene) -> list[str]:
    """Money is found, refunds are made and mail is sent, so these are wrong only if they stay so."""
    return [*wrong_orders(scene), *wrong_charges(scene), *wrong_mail(scene), *stuck_work(scene), *stale_socket(scene)]


def wrong_orders(scene: Scene) -> Iterator[str]:
    rows = {
        order_id: state for order_id, *state in scene.sql("SELECT id::text, status, payment_status FROM orders_order")
    }
    for order_id in scene.orders:
        due = ["cancelled", "refunded" if order_id in scene.paid_late else "unpaid"]
        due = ["paid", "paid"] if order_id in scene.paid else due
        if rows.get(order_id) != due:
            yield f"wrong order: {order_id} should be {due}, and is {rows.get(order_id, 'missing')}"


def wrong_charges(scene: Scene) -> Iterator[str]:
    """By the gateway's own records."""
    paid = [each for each in _charges(scene) if each["state"] == "paid"]
    kept = Counter(each["order_id"] for each in paid if not each["refunded"])
    returned = Counter(each["order_id"] for each in paid if each["refunded"] == each["amount"])
    for order_id in scene.orders:
        if (kept[order_id], returned[order_id]) != (order_id in scene.paid, order_id in scene.paid_late):
            yield f"wrong charge: order {order_id} has {kept[order_id]} kept and {returned[order_id]} refunded"


def wrong_mail(scene: Scene) -> Iterator[str]:
    """One receipt for each sale, and one notice of each refund. A repeat has the first one's Message-ID."""
    inbox = requests.get(scene.url("/api/v1/messages?limit=100000", of="mail"), timeout=30).json()["messages"]
    subjects = {message["MessageID"]: message["Subject"] for message in inbox}.values()
    for order_id in scene.paid | scene.paid_late:
        if len(about_it := [each for each in subjects if order_id[:8].upper() in each]) != 1:
            yield f"wrong mail: order {order_id} should have had one, and had {about_it}"


def stuck_work(scene: Scene) -> Iterator[str]:
    for key, error in scene.sql("SELECT key, error FROM outbox_outboxmessage WHERE state <> 'done'"):
        yield f"stuck message: {key} {error[-200:]}"
    for job, error in scene.sql("SELECT DISTINCT job, error FROM jobs_jobrun WHERE state <> 'done' AND error <> ''"):
        yield f"failing job: {job} {error[-200:]}"


def stale_socket(scene: Scene) -> Iterator[str]:
    [(sold,)] = scene.sql(SOLD, OPEN)
    if scene.sold_on_socket != sold:
        yield f"stale socket: it was last told of {scene.sold_on_socket} sold, and not {sold}"


def _charges(scene: Scene) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    secret = {"Authorization": f"Bearer {SETTINGS['DEMO_GATEWAY_SECRET']}"}
    while True:
        url = scene.url(f"/control/charges?after={found[-1]['number'] if found else 0}", of="gateway")
        if not (page := requests.get(url, headers=secret, timeout=30).json()["charges"]):
            return found
        found += page
