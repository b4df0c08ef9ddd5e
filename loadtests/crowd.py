"""The buyers that one Locust process plays, and what became of them."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from locust.contrib.fasthttp import FastHttpSession

from .journeys import JOURNEYS
from .visitor import GaveUp, Visitor

WIND_DOWN_SECONDS = 45


@dataclass
class Crowd:
    scenario: str = ""
    sale: str = ""
    sku: str = ""
    waiting: list[tuple[str, str, str]] = field(default_factory=list)  # Each buyer's email, password and token.
    under_way: int = 0
    stopping: bool = False
    endings: Counter[str] = field(default_factory=Counter)
    orders: list[str] = field(default_factory=list)

    def play_next(self, client: FastHttpSession) -> None:
        if self.stopping or not self.waiting:
            time.sleep(5)
            return
        email, password, token = self.waiting.pop()
        client.cookiejar.clear()
        visitor = Visitor(
            client, self.sale, self.sku, email, password, token, lambda: self.stopping, self.orders.append
        )
        self.under_way += 1
        ending = "crashed"
        try:
            ending = JOURNEYS[self.scenario](visitor)
        except GaveUp as reason:
            ending = str(reason)
        finally:
            self.endings[ending] += 1
            self.under_way -= 1

    def wind_down(self) -> None:
        """Let requests finish. A buyer stopped in the middle of one would have an order that nobody heard of."""
        self.stopping, deadline = True, time.monotonic() + WIND_DOWN_SECONDS
        while self.under_way and time.monotonic() < deadline:
            time.sleep(0.1)

    def news(self) -> dict[str, Any]:
        """What has happened since the last call."""
        news = {"endings": dict(self.endings), "orders": self.orders[:]}
        self.endings.clear()
        self.orders.clear()
        return news
