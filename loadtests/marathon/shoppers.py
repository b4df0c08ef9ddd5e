"""One shopper in one sale, through the API. The seed decides what they want, and how they behave about paying."""

import random
import time
import uuid
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from loadtests.details import PASSWORD

from .history import Told
from .stage import Stage

ADDRESSES: dict[str, dict[str, str]] = {
    "AU": {"city": "Sydney", "region": "NSW", "postal_code": "2000"},
    "GB": {"city": "London", "postal_code": "SW1A 1AA"},
    "US": {"city": "Austin", "region": "TX", "postal_code": "78701"},
}
HABITS = {"pays": 10, "changes address": 3, "pays the old total": 2, "pays late": 2, "cancels": 2, "walks away": 1}
WEBHOOKS = {"once": 6, "twice": 2, "late": 1, "never": 1}
MOST_TRIES = 4


class Shopper:
    def __init__(self, stage: Stage, number: int) -> None:
        self.stage, self.plan, self.number = stage, stage.plan, number
        self.email, self.token = self.plan.people[number], stage.made["tokens"][number]
        self.client, self.dice = requests.Session(), random.Random(f"{self.plan.seed}:{number}")
        self.sku, self.sale = self.dice.choice(self.plan.skus), f"/sales/{self.plan.slug}"
        self.is_busy = True  # As against only waiting for a unit.

    def shop(self) -> None:
        with self.client:
            try:
                # Some together, to race, and some apart, so that there is an order of arrival to keep.
                self.stage.history.pause(self.dice.choice([0, 0, self.dice.uniform(0, 2)]))
                if codes := self.stage.made["codes"]:  # The last ones race for codes that others have.
                    self.call("access", "POST", f"{self.sale}/access", {"code": codes[self.number % len(codes)]})
                {"queue": self.queue, "raffle": self.enter}.get(self.plan.kind, self.buy)()
            finally:
                self.is_busy = False

    def buy(self) -> None:
        lines = [{"sku": self.sku, "quantity": self.dice.randint(1, self.plan.limit), "price": self.plan.price}]
        if len(self.plan.skus) > 1 and self.dice.random() < 0.25:
            lines += [{"sku": sku, "quantity": 1} for sku in self.plan.skus if sku != self.sku]
        for _ in range(MOST_TRIES):
            told = self.order(lines)
            if told["status"] < 300:
                if self.dice.random() < 0.3:  # Greed, which the limit must stop.
                    self.order(lines)
                return self.settle(told["answer"])
            code = told["answer"]["code"]
            if self.plan.kind == "waitlist" and code in {"sold_out", "all_held"} and self.dice.random() < 0.8:
                if self.enter():
                    return None
            elif code not in {"all_held", "not_open"} and not (code == "sold_out" and self.plan.kind == "waitlist"):
                break
            self.stage.history.pause(self.dice.uniform(0.5, 2.5))
        return None

    def order(self, lines: list[dict[str, Any]]) -> Told:
        key = uuid.uuid4().hex
        told = self.call("order", "POST", f"{self.sale}/orders", {"lines": lines}, key=key)
        if told["status"] == 201 and self.dice.random() < 0.2:  # A double tap.
            self.call("order", "POST", f"{self.sale}/orders", {"lines": lines}, key=key)
        return told

    def queue(self) -> None:
        told = self.call("join", "POST", f"{self.sale}/queue")
        while told["answer"].get("state") == "waiting" or told["answer"].get("code") == "not_admitted":
            if not self.waits(told["answer"].get("retry_after", 1)):
                return
            step, method = ("place", "GET") if told["status"] == 200 else ("join", "POST")
            told = self.call(step, method, f"{self.sale}/queue")
        if told["answer"].get("state") == "admitted":
            self.is_busy = True
            self.buy()

    def enter(self) -> bool:
        """Whether they got into the line."""
        if self.plan.kind == "raffle":
            self.call("commitment", "GET", f"{self.sale}/draw")
        told = self.call("enter", "POST", f"{self.sale}/entries", {"sku": self.sku})
        if told["status"] != 200:
            return False
        leaves_after = self.dice.randint(0, 3) if self.dice.random() < 0.1 else -1
        while told["answer"].get("state") == "waiting" and self.waits(1):
            step, method = ("leave", "DELETE") if leaves_after == 0 else ("entry", "GET")
            told, leaves_after = self.call(step, method, f"{self.sale}/entries"), leaves_after - 1
        if told["answer"].get("state") == "offered":
            self.is_busy = True
            self.settle(self.call("look", "GET", f"/orders/{told['answer']['order']}")["answer"])
        return True

    def waits(self, seconds: float) -> bool:
        self.is_busy = False
        self.stage.history.pause(seconds)
        return not self.stage.closing.is_set()

    def settle(self, order: dict[str, Any]) -> None:
        habit, path = self.choose(HABITS), f"/orders/{order['id']}"
        if habit == "walks away":
            return
        country, other = self.dice.sample(list(ADDRESSES), 2)
        page = self.start_paying(path, country, "SAVE" if self.dice.random() < 0.4 else "")
        if habit == "cancels":
            self.call("cancel", "POST", f"{path}/cancel")
            if self.dice.random() < 0.5:
                return
        elif habit == "pays late":
            self.stage.history.pause(datetime.fromisoformat(order["expires_at"]).timestamp() - time.time() + 0.5)
        elif habit != "pays":
            second = self.start_paying(path, other, "")
            page = second if habit == "changes address" else page
        if page:
            form = {"outcome": "paid", "webhook": self.choose(WEBHOOKS)}
            about = {"sale": self.plan.slug, "who": self.email, "step": "gateway", "path": path, "page": page}
            self.stage.history.ask(self.client, about, "POST", self.stage.gateway_url + page, data=form)
            self.stage.history.pause(0.3)
            if (seen := self.call("look", "GET", path)["answer"])["status"] == "paid":
                if self.dice.random() < 0.2:  # Allowed only if the total stays.
                    self.call("correct", "POST", f"{path}/address", {"address": _address(other)})
                self.stage.paid.put(seen)

    def start_paying(self, path: str, country: str, code: str) -> str | None:
        told = self.call("pay", "POST", f"{path}/payments", {"address": _address(country), "discount_code": code})
        if told["answer"].get("code") == "code_used_up":
            return self.start_paying(path, country, "")
        return urlsplit(told["answer"]["url"]).path if told["status"] == 200 else None

    def choose(self, weights: dict[str, int]) -> str:
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def call(self, step: str, method: str, path: str, body: Any = None, *, key: str = "") -> Told:
        about = {"sale": self.plan.slug, "who": self.email, "step": step, "path": path, "key": key}
        ask, url = self.stage.history.ask, f"{self.stage.shop_url}/api"
        while True:
            headers = {"X-Session-Token": self.token, "Idempotency-Key": key}
            if (told := ask(self.client, about, method, f"{url}/v1{path}", json=body, headers=headers))[
                "status"
            ] != 401:
                return told
            account = {"email": self.email, "password": PASSWORD}  # Redis has lost the session.
            signed = ask(
                self.client, about | {"step": "sign in"}, "POST", f"{url}/auth/app/v1/auth/login", json=account
            )
            self.token = signed["answer"].get("meta", {}).get("session_token", "")


def _address(country: str) -> dict[str, str]:
    return {"name": "A Buyer", "line1": "1 High Street", "country": country, **ADDRESSES[country]}
