"""A drill's stack and its sale."""

import random
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, LiteralString

import psycopg
import requests

from deploy.local import application, postgres
from deploy.local.ports import HOST
from deploy.local.stack import Stack
from loadtests.management import DemoSale, Management

from .witness import Witness

OFFERS, UNITS, SHOPPERS, HOLD_SECONDS = 120, 4, 10, 10
GATEWAY_SECRET, MONITOR_TOKEN = "demo-drill-secret", "demo-drill-monitor"


@dataclass
class Scene:
    """All shoppers go for the same small offer at once, and then the next, so a race for a last unit is always on."""

    stack: Stack
    dice: random.Random
    seconds_an_offer: float
    props: ExitStack  # What a fault has started, and the shop needs until the audit is over.
    witness: Witness = field(default_factory=Witness)
    opened_at: float = 0
    last_offer: int = OFFERS - 1
    closing: bool = False  # No more offers open, and the shoppers buy whatever is left.
    orders: set[str] = field(default_factory=set)  # That shoppers were given.
    sold_out: set[str] = field(default_factory=set)  # That shoppers were told so of.

    @cached_property
    def sale(self) -> DemoSale:
        sale = self.management.demo_sale(offers=OFFERS, stock=UNITS, buyers=SHOPPERS, hold=HOLD_SECONDS)
        self.sql("UPDATE sales_sale SET lapse_limit = 1000")  # These few shoppers stand in for a crowd.
        return sale

    @property
    def management(self) -> Management:
        return Management(application.environment(self.stack))

    def current_offer(self) -> int:
        return min(int((time.monotonic() - self.opened_at) / self.seconds_an_offer), self.last_offer)

    def seconds_to_next_offer(self) -> float:
        return (self.opened_at - time.monotonic()) % self.seconds_an_offer

    def opened_skus(self) -> list[str]:
        return self.sale.skus[: self.current_offer() + 1]

    def close(self) -> None:
        self.last_offer, self.closing = self.current_offer(), True

    def url(self, path: str, *, of: str = "nginx") -> str:
        return f"http://{HOST}:{self.stack.port(of)}{path}"

    def is_ready(self, node: str) -> bool:
        return requests.get(self.url("/readyz", of=node), timeout=30).ok

    def failing_checks(self, node: str) -> set[str]:
        token = {"Authorization": f"Bearer {MONITOR_TOKEN}"}
        checks = requests.get(self.url("/health/", of=node), headers=token, timeout=30).json()["checks"]
        return {name for name, found in checks.items() if found != "ok"}

    def connect(self) -> psycopg.Connection:
        return psycopg.connect(postgres.url(self.stack), autocommit=True, application_name="drill")

    def sql(self, query: LiteralString, *values: object) -> list[tuple[Any, ...]]:
        with self.connect() as database:
            cursor = database.execute(query, values)
            return [] if cursor.description is None else cursor.fetchall()

    def tell_gateway(self, **behaviour: object) -> None:
        self._gateway("POST", "behaviour", json=behaviour)

    def charges(self) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        while page := self._gateway("GET", "charges", params={"after": len(found) and found[-1]["number"]})["charges"]:
            found += page
        return found

    def _gateway(self, method: str, control: str, **options: Any) -> Any:
        secret = {"Authorization": f"Bearer {GATEWAY_SECRET}"}
        url = self.url(f"/control/{control}", of="gateway")
        response = requests.request(method, url, headers=secret, timeout=30, **options)
        response.raise_for_status()
        return response.json()
