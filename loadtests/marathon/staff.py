"""What staff do to one sale, through the control room and the staff API."""

import random
import time
import uuid
from queue import Empty
from typing import Any

import requests

from .backstage import Backstage
from .stage import Stage

CSRF_TOKEN = "m" * 32


class Staff:
    def __init__(self, stage: Stage, backstage: Backstage) -> None:
        self.stage, self.backstage, self.plan, self.history = stage, backstage, stage.plan, stage.history
        self.client, self.dice = requests.Session(), random.Random(f"{self.plan.seed}:staff")
        self.session = ""

    def meddle(self) -> None:
        for step in self.plan.staff_steps:
            self.history.pause(self.dice.uniform(0, 2.5))
            sent, sku = time.time(), self.dice.choice(self.plan.skus)
            if step == "restock":
                units = self.dice.randint(1, 2)
                form = {"offer": self.stage.made["offers"][sku], "direction": 1, "units": units, "reason": "Found"}
                if self.control("stock", form | {"form_key": uuid.uuid4()}):
                    self.history.note(sent, sale=self.plan.slug, step=step, sku=sku, units=units)
            elif step == "pause":
                self.control("pause")
                self.history.pause(self.dice.uniform(0.5, 2))
                self.control("resume")
            elif step == "rename":
                self.backstage.rename(self.stage.made["id"], f"{self.plan.slug}-renamed")
            else:
                self.backstage.withdraw(self.stage.made["offers"][sku])
                self.history.note(sent, sale=self.plan.slug, step=step, sku=sku)

    def serve_paid_orders(self) -> None:
        while True:
            try:
                order = self.stage.paid.get_nowait()
            except Empty:
                return
            path, line = f"/staff/orders/{order['id']}", order["lines"][0]
            if self.dice.random() < 0.3:
                self.call(
                    "ship", f"{path}/fulfil", "Fulfilment", {"carrier": "UPS", "tracking_number": order["id"][:8]}
                )
            refunds: list[dict[str, Any]] = [
                {"amount": self.dice.randint(1, order["total"] * 2 // 3)},  # Two of these may be more than is left.
                {"amount": self.dice.randint(1, order["total"] * 2 // 3)},
                {"lines": [{"sku": line["sku"], "quantity": 1}], "restock": self.dice.random() < 0.7},
                {"restock": True},
            ]
            for refund in refunds:
                if self.dice.random() < 0.15:
                    self.call("refund", f"{path}/refunds", "Refunds", refund)

    def call(self, step: str, path: str, role: str, body: dict[str, Any]) -> None:
        headers = {"Authorization": f"Bearer {self.backstage.keys[role]}", "Idempotency-Key": uuid.uuid4().hex}
        about, url = {"sale": self.plan.slug, "step": step, "path": path}, f"{self.stage.shop_url}/api/v1{path}"
        for _ in range(self.dice.choice([1, 1, 2])):  # Sometimes twice.
            self.history.ask(self.client, about, "POST", url, json=body, headers=headers)

    def control(self, step: str, form: dict[str, Any] | None = None) -> bool:
        """Whether the control room took the form."""
        url = f"{self.stage.shop_url}/admin/sales/sale/{self.stage.made['id']}/control/"
        data = {"step": step, "csrfmiddlewaretoken": CSRF_TOKEN, **(form or {})}
        while True:
            self.session = self.session or self.backstage.owners_session()
            cookies = {"Cookie": f"sessionid={self.session}; csrftoken={CSRF_TOKEN}"}
            told = self.history.ask(
                self.client, {"sale": self.plan.slug, "step": step}, "POST", url, data=data, headers=cookies
            )
            if "login" not in told["answer"]["location"]:
                return bool(told["status"] == 302)
            told["step"], self.session = "signed out", ""
