"""A paying buyer who never gives up."""

import random
import uuid
from typing import Any
from urllib.parse import urlsplit

import requests

from loadtests.details import ADDRESS, PASSWORD

from .scene import Scene
from .witness import code

WALKS_AWAY, CANCELS = 0.05, 0.1


class Shopper:
    def __init__(self, scene: Scene, number: int) -> None:
        self.scene, self.client = scene, requests.Session()
        self.email, self.token = f"{scene.sale.sale}-{number + 1}@example.com", scene.sale.tokens[number]
        self.dice = random.Random(scene.dice.random())

    def shop(self) -> None:
        scene = self.scene
        while not scene.closing:
            self.buy(scene.sale.skus[scene.current_offer()])
            scene.witness.pause(scene.seconds_to_next_offer())
        while True:
            left = [sku for sku in scene.opened_skus() if sku not in scene.sold_out]
            for sku in self.dice.sample(left, len(left)):
                if sku not in scene.sold_out:
                    self.buy(sku)
                    scene.witness.pause(0.1)
            scene.witness.pause(0.5)

    def buy(self, sku: str) -> None:
        lines, key = [{"sku": sku, "quantity": 1}], {"Idempotency-Key": uuid.uuid4().hex}
        response = self.post("order", f"/sales/{self.scene.sale.sale}/orders", {"lines": lines}, **key)
        if code(response) == "sold_out":
            self.scene.sold_out.add(sku)
        if not response.ok:
            return
        self.scene.orders.add(order_id := response.json()["id"])
        whim = 1 if self.scene.closing else self.dice.random()
        if whim >= WALKS_AWAY + CANCELS:
            self.pay(order_id)
        elif whim >= WALKS_AWAY:
            self.post("cancel", f"/orders/{order_id}/cancel")

    def pay(self, order_id: str) -> None:
        started = self.post("payment", f"/orders/{order_id}/payments", {"address": ADDRESS})
        if started.ok:
            page = self.scene.url(urlsplit(started.json()["url"]).path, of="gateway")
            self.scene.witness.ask(self.client, "gateway", "POST", page, data={"outcome": "paid"})

    def post(self, step: str, path: str, body: Any = None, **headers: str) -> requests.Response:
        while True:
            headers["X-Session-Token"] = self.token
            url = self.scene.url(f"/api/v1{path}")
            response = self.scene.witness.ask(self.client, step, "POST", url, json=body, headers=headers)
            if response.status_code != 401:
                return response
            self.sign_in()

    def sign_in(self) -> None:
        url, account = self.scene.url("/api/auth/app/v1/auth/login"), {"email": self.email, "password": PASSWORD}
        response = self.scene.witness.ask(self.client, "sign-in", "POST", url, json=account)
        response.raise_for_status()
        self.token = response.json()["meta"]["session_token"]
