"""A merchant at the admin of a running stack, and the orders for them to look at."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psycopg
import redis
import requests

from deploy.local import application, postgres
from deploy.local.ports import HOST
from deploy.local.stack import Stack
from loadtests.management import DemoSale

ORDERS = "/admin/orders/order/"
TRIES = 15
_FILL = Path(__file__).with_name("admin_orders.sql").read_text()


class Desk:
    def __init__(self, stack: Stack, sale: DemoSale) -> None:
        self.stack, self.sale, self.site = stack, sale, f"http://{HOST}:{stack.port('nginx')}"
        self.state = redis.Redis.from_url(application.environment(stack)["REDIS_STATE_URL"])
        self.session = requests.Session()
        token = self.get("/admin/login/").cookies["csrftoken"]
        form = {"username": "merchant@example.com", "password": "doorbuster", "csrfmiddlewaretoken": token}
        self.session.post(f"{self.site}/admin/login/", form, allow_redirects=False, timeout=60)
        self.sale_id = self.ask("SELECT id FROM sales_sale WHERE slug = %s", sale.sale)
        self.room = f"/admin/sales/sale/{self.sale_id}/control/"

    def get(self, path: str, *, stream: bool = False) -> requests.Response:
        response = self.session.get(self.site + path, allow_redirects=False, stream=stream, timeout=60)
        if response.status_code not in {200, 204}:
            raise RuntimeError(f"{path} answered {response.status_code}.")
        return response

    def milliseconds(self, path: str, *, before_each: Callable[[], object] = bool) -> float:
        """The median. The first few tries, in which each worker loads its templates, are left out."""
        times = []
        for _ in range(6 + TRIES):
            before_each()
            began = time.perf_counter()
            self.get(path)
            times.append(time.perf_counter() - began)
        return 1000 * median(times[-TRIES:])

    def forget(self) -> None:
        """Drop all that watchers share, so that the next request does the whole work itself."""
        for key in self.state.scan_iter("*:shared:*", count=100_000):
            self.state.delete(key)

    def fill(self, first: int, last: int) -> None:
        """Straight into the tables: checkout would take minutes. They are analysed but, as in a rush, not vacuumed."""
        with psycopg.connect(postgres.url(self.stack), autocommit=True) as database:
            database.execute("SET statement_timeout = 0")
            database.execute(_FILL, {"first": first, "last": last, "sku": self.sale.skus[0]})
            database.execute("ANALYZE")

    def ask(self, query: str, *arguments: object) -> str:
        with psycopg.connect(postgres.url(self.stack)) as database:
            return str(database.execute(query, arguments).fetchall()[0][0])
