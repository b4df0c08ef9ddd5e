"""What people do. Each journey returns how it ended."""

import os
import random
import uuid
from collections.abc import Callable
from urllib.parse import urlsplit

from .details import ADDRESS
from .visitor import Visitor

# Checking a password takes a third of a second on purpose, so most people are signed in before a sale.
SIGNS_IN, WALKS_AWAY, IS_DECLINED = 0.03, 0.08, 0.1


def checkout(visitor: Visitor) -> str:
    return _order(visitor).get("code", "ordered")


def shoppers(visitor: Visitor) -> str:
    visitor.page("home page", "/")
    visitor.think()
    visitor.page("sale page", f"/sales/{visitor.sale}/")
    if random.random() < SIGNS_IN:
        visitor.sign_in()

    buy = f"/sales/{visitor.sale}/buy/?sku={visitor.sku}"
    while True:
        sale = visitor.api("GET", "availability", f"/sales/{visitor.sale}")
        [offer] = sale["offers"]
        if not offer["available"] + offer["held"]:
            return "sold_out"
        if sale["state"] == "open" and offer["available"]:
            key = uuid.uuid4().hex  # As the sale page's script makes one.
            visitor.page("buy page", f"{buy}&key={key}")
            answer = visitor.page("buy", buy, {"quantity": 1, "key": key})
            if answer.status_code != 409:
                break
        visitor.pause(random.uniform(1, 5))

    path = answer.headers["Location"]
    visitor.was_given(order_id := path.split("/")[2])
    visitor.page("order page", path)
    visitor.think()
    return _pay(visitor, order_id)


def queue(visitor: Visitor) -> str:
    visitor.page("sale page", f"/sales/{visitor.sale}/")
    path = f"/sales/{visitor.sale}/queue"
    place = visitor.api("POST", "join", path)
    while place.get("state") != "sold_out":
        if place.get("state") == "admitted" and "id" in (order := _order(visitor)):
            visitor.think()
            return _pay(visitor, order["id"])
        visitor.pause(place.get("retry_after") or 1)
        place = visitor.api("GET", "ask for place", path)
        if "state" not in place:  # The turn ran out.
            place = visitor.api("POST", "join", path)
    return "sold_out"


def _order(visitor: Visitor) -> dict[str, str]:
    body, key = {"lines": [{"sku": visitor.sku, "quantity": 1}]}, {"Idempotency-Key": uuid.uuid4().hex}
    answer: dict[str, str] = visitor.api("POST", "order", f"/sales/{visitor.sale}/orders", body, **key)
    if "id" in answer:
        visitor.was_given(answer["id"])
    return answer


def _pay(visitor: Visitor, order_id: str) -> str:
    if random.random() < WALKS_AWAY:
        return "walked away"
    order = f"/orders/{order_id}"
    started = visitor.api("POST", "start payment", f"{order}/payments", {"address": ADDRESS})
    if "url" not in started:
        return "too slow"
    # In a container, the gateway is not where a browser would find it. In staging, its page is at the shop.
    page = os.environ.get("DEMO_GATEWAY_URL", "") + urlsplit(started["url"]).path
    if random.random() < IS_DECLINED:
        visitor.post_form("gateway", page, {"outcome": "declined"}, {200})
        visitor.api("POST", "cancel", f"{order}/cancel")
        return "declined"
    visitor.post_form("gateway", page, {"outcome": "paid", "webhook": random.choice(["once", "once", "twice"])}, {303})
    while (state := visitor.api("GET", "order status", order))["payment_status"] == "unpaid":
        visitor.think()
    return "paid" if state["status"] == "paid" else "paid too late"


JOURNEYS: dict[str, Callable[[Visitor], str]] = {each.__name__: each for each in (shoppers, checkout, queue)}
