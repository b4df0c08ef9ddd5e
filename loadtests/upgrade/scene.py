"""The shop under upgrade, its two sales, and what its shoppers have been told."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, LiteralString

import psycopg

from deploy.local import postgres
from deploy.local.places import ROOT
from deploy.local.ports import HOST
from deploy.local.stack import Stack
from loadtests.drills.witness import Answer, Witness
from loadtests.management import DemoSale

from .checkouts import Checkout

OPEN, QUEUED = "open", "queued"  # The sales' slugs.
BUYERS, QUEUERS, LATECOMERS = 4, 24, 4
HOUR = 3600  # For holds and turns, so that none runs out however slow the machine is.
SETTINGS = {
    "WEB_CONCURRENCY": "1",
    "WORKER_CONCURRENCY": "2",
    "DRAIN_SECONDS": "2",
    "DEMO_GATEWAY_SECRET": "demo-drill-secret",
}


@dataclass
class Period:
    began: float = float("inf")
    ended: float = float("inf")

    def covers(self, answer: Answer) -> bool:
        return answer.answered_at >= self.began and answer.asked_at <= self.ended

    @property
    def seconds(self) -> float:
        return min(self.ended, time.monotonic()) - self.began

    @contextmanager
    def lasting(self) -> Iterator[None]:
        self.began = time.monotonic()
        yield
        self.ended = time.monotonic()


@dataclass
class Scene:
    stack: Stack
    old: Checkout
    without: str | None
    new: Checkout = field(default_factory=lambda: Checkout(ROOT))
    began_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    witness: Witness = field(default_factory=Witness)
    sales: dict[str, DemoSale] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    stopped: Period = field(default_factory=Period)  # The whole shop.
    mixed: Period = field(default_factory=Period)  # Web nodes, or they and NGINX, are of both releases.
    closing: bool = False

    orders: set[str] = field(default_factory=set)  # That shoppers were given.
    paid: set[str] = field(default_factory=set)
    paid_late: set[str] = field(default_factory=set)  # After cancelling, so the money must go back.
    joined: list[str] = field(default_factory=list)
    served: list[str] = field(default_factory=list)  # Of those who joined.
    releases_seen: list[str] = field(default_factory=list)
    sold_on_socket: int = 0
    in_backup: set[str] = field(default_factory=set)  # Orders that had been given when it began.

    @property
    def backups(self) -> Path:
        return self.stack.data / "backups"

    def dev(self, checkout: Checkout, *arguments: str) -> str:
        return checkout.dev(*arguments, **SETTINGS, DATA_DIR=str(self.stack.data), PORT=str(self.stack.port("nginx")))

    def open_sales(self) -> None:
        terms = {
            OPEN: ["--stock=100000", "--limit=100000", f"--buyers={BUYERS + 1}"],
            QUEUED: ["--stock=100", "--queue-rate=0.1", f"--turn={HOUR}", f"--buyers={QUEUERS + LATECOMERS}"],
        }
        for slug, flags in terms.items():
            made = self.dev(self.old, "manage", "demo_sale", f"--slug={slug}", f"--hold={HOUR}", *flags)
            self.sales[slug] = DemoSale(**json.loads(made))
        self.sql("UPDATE sales_sale SET lapse_limit = 1000")  # These few shoppers stand in for a crowd.

    def url(self, path: str, *, of: str) -> str:
        return f"http://{HOST}:{self.stack.port(of)}{path}"

    def sql(self, query: LiteralString, *values: object) -> list[tuple[Any, ...]]:
        with psycopg.connect(postgres.url(self.stack), autocommit=True, application_name="drill") as database:
            cursor = database.execute(query, values)
            return [] if cursor.description is None else cursor.fetchall()
