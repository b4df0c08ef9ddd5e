"""What people do in the rehearsed shop, through the ports that compose publishes."""

import json
import re
from typing import Any

import requests
from websockets.sync.client import connect

from .files import SHOP
from .steps import eventually, expect

# shop-only: begin
MAILBOX = "http://localhost:8025/api/v1/messages"
LOCUST = "http://localhost:8089"
ADDRESS = {"name": "A Buyer", "line1": "1 High Street", "city": "Leeds", "postal_code": "LS1 1AA", "country": "GB"}
# shop-only: end


def _client() -> requests.Session:
    client = requests.Session()
    client.trust_env = False  # A proxy of the machine's is out of reach from here.
    return client


def get(path: str) -> requests.Response:
    return _client().get(SHOP + path, timeout=30)


def post(path: str) -> requests.Response:
    return _client().post(SHOP + path, timeout=30)


def see_a_platforms_page(url: str) -> None:
    page = _client().get(f"{url}/accounts/login/", headers={"Host": "localhost"}, timeout=30)
    expect("the image alone serves a compressed page", page.ok and page.headers.get("Content-Encoding") == "gzip")


# shop-only: begin
class Buyer:
    def __init__(self, demo_sale: dict[str, Any]) -> None:
        self._sale, self._sku = demo_sale["sale"], demo_sale["skus"][0]
        self._headers = {"X-Session-Token": demo_sale["tokens"][0], "Idempotency-Key": "rehearsal"}

    def place_order_and_hear_of_it(self) -> str:
        # NGINX asks DNS again only some seconds after a name was not found.
        expect("NGINX finds the live nodes", eventually(lambda: get("/ws/").status_code == 404))
        with connect(f"{SHOP.replace('http', 'ws')}/ws/sales/{self._sale}", proxy=None, open_timeout=30) as socket:
            socket.recv(30)
            order = self._place_order()
            offer = json.loads(socket.recv(30))["offers"][0]
        expect("a socket through NGINX hears of it", offer["held"] == 1, offer)
        return order

    def _place_order(self) -> str:
        answer = self._call("POST", f"sales/{self._sale}/orders", {"lines": [{"sku": self._sku, "quantity": 1}]})
        expect("an order is placed through NGINX", answer.status_code == 201, answer.text)
        return str(answer.json()["id"])

    def pay(self, order: str) -> None:
        answer = self._call("POST", f"orders/{order}/payments", {"address": ADDRESS})
        expect("the shop sends the buyer to the gateway", answer.ok, answer.text)
        _client().post(answer.json()["url"], {"outcome": "paid", "webhook": "once"}, allow_redirects=False, timeout=30)
        expect("the order becomes paid", eventually(lambda: self.status_of(order) == "paid"))
        expect("the worker mails the buyer", eventually(lambda: _client().get(MAILBOX, timeout=30).json()["total"]))

    def status_of(self, order: str) -> str:
        return str(self._call("GET", f"orders/{order}").json().get("status"))

    def _call(self, method: str, path: str, body: Any = None) -> requests.Response:
        """On a new connection, since the buyer outlives the containers."""
        return _client().request(method, f"{SHOP}/api/v1/{path}", headers=self._headers, json=body, timeout=30)


def start_locust() -> None:
    """As its web page does."""
    form = {"user_count": 4, "spawn_rate": 4, "scenario": "checkout", "stock": 5, "buyers": 12, "seconds": 60}
    _client().post(f"{LOCUST}/swarm", form, timeout=30).raise_for_status()


def see_a_product_image() -> None:
    paths = re.findall(r'src="(/media/[^"]+)"', get("/sales/midnight/").text)
    expect("the demo sale's page shows an image from S3", paths and get(paths[0]).content.startswith(b"\x89PNG"))


def read_in_vietnamese() -> None:
    page = _client().get(f"{SHOP}/accounts/login/", headers={"Accept-Language": "vi"}, timeout=30)
    expect("the translations are in the image", "Đăng nhập" in page.text)


# shop-only: end
