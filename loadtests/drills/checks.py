"""What must hold once a drill's sale has settled. Each check gives what it finds wrong."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

import requests

from deploy.local.application import LIVE_NODES, WEB_NODES

from .scene import UNITS, Scene

UNITS_BY_SKU = """
    SELECT sku, sum(quantity) FROM orders_orderline JOIN orders_order ON orders_order.id = order_id
    WHERE status = ANY(%s) GROUP BY sku
"""


def oversold(scene: Scene) -> Iterator[str]:
    for sku, taken in scene.sql(UNITS_BY_SKU, ["held", "paid"]):
        if taken > UNITS:
            yield f"oversold: {sku} had {UNITS} units, and {taken} were held or paid for"


def stranded(scene: Scene) -> Iterator[str]:
    sold = dict(scene.sql(UNITS_BY_SKU, ["paid"]))
    for sku in scene.opened_skus():
        if sold.get(sku, 0) < UNITS:
            yield f"stranded: buyers wanted all {UNITS} units of {sku}, and got {sold.get(sku, 0)}"


def wrong_charges(scene: Scene) -> Iterator[str]:
    """By the gateway's own records."""
    kept = Counter(each["order_id"] for each in scene.charges() if each["state"] == "paid" and not each["refunded"])
    paid = Counter(_paid_orders(scene))
    for order_id in kept.keys() | paid.keys():
        if kept[order_id] != paid[order_id]:
            yield f"wrong charge: order {order_id} should have cost {paid[order_id]} charges, and cost {kept[order_id]}"


def missing_mail(scene: Scene) -> Iterator[str]:
    inbox = requests.get(scene.url("/api/v1/messages?limit=100000", of="mail"), timeout=30).json()["messages"]
    subjects = " ".join(message["Subject"] for message in inbox)
    for order_id in _paid_orders(scene):
        if order_id[:8].upper() not in subjects:
            yield f"missing mail: order {order_id} is paid, and its buyer was not told"


def doubled_jobs(scene: Scene) -> Iterator[str]:
    for moment, runs in scene.sql("SELECT scheduled_for, count(*) FROM drill_tally GROUP BY 1 HAVING count(*) > 1"):
        yield f"doubled job: the tally for {moment:%H:%M:%S} was written {runs} times"


def stalled_jobs(scene: Scene, *, since: datetime) -> Iterator[str]:
    if not scene.sql("SELECT FROM drill_tally WHERE scheduled_for > %s LIMIT 1", since):
        yield "stalled job: the tally has not caught up"


def failing_probes(scene: Scene) -> Iterator[str]:
    for node in (*WEB_NODES, *LIVE_NODES):
        if not scene.is_ready(node):
            yield f"failing probe: {node} is not ready"
    for node in WEB_NODES:
        if failing := scene.failing_checks(node) - {"storage"}:  # No failover touches it.
            yield f"failing probe: {node} reports {', '.join(sorted(failing))}"


def _paid_orders(scene: Scene) -> list[str]:
    return [order_id for (order_id,) in scene.sql("SELECT id::text FROM orders_order WHERE status = 'paid'")]
