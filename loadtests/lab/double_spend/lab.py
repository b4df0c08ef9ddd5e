"""Two buyers want the last unit. Only a guard that every process shares, and that the write obeys, sells it once."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import requests

from deploy.local import application, lifecycle
from deploy.local.ports import HOST
from deploy.local.stack import Stack
from loadtests.management import STRATEGIES, DemoSale, Management
from loadtests.processes import restart

ROUNDS = 20
WRONG = {
    "no lock": "loadtests.unlocked.Unlocked",
    "a thread lock": "loadtests.lab.double_spend.wrong_locks.ThreadLock",
    "a lease that runs out": "loadtests.lab.double_spend.wrong_locks.FixedLease",
}
NODES = {"in one process": ("web-1", "web-1"), "on two nodes": ("web-1", "web-2")}
ROW = "{:<24}{:>16}{:>16}"


def run() -> bool:
    as_expected = []
    with lifecycle.temporary_stack({"WEB_CONCURRENCY": "1", "RATE_LIMITS": "off"}) as stack:
        shop = Management(application.environment(stack))
        print(f"\nOrders for {ROUNDS} last units. The wrong ways make a 50 ms call between check and write.\n")
        print(ROW.format("guard", *NODES))
        for guard, strategy in (WRONG | {name: name for name in STRATEGIES}).items():
            restart(stack, *application.WEB_NODES, CHECKOUT_STRATEGY=strategy)
            sale = shop.demo_sale(offers=2 * ROUNDS, stock=1, buyers=2)
            orders = [
                sum(_race(stack, nodes, sale, sku) for sku in sale.skus[half::2])
                for half, nodes in enumerate(NODES.values())
            ]
            print(
                ROW.format(guard, *(f"{count} OVERSOLD" if count > ROUNDS else count for count in orders)), flush=True
            )
            is_clean = orders == [ROUNDS, ROUNDS] and not shop.audit(sale.sale).returncode
            as_expected.append(is_clean != (guard in WRONG))
    return all(as_expected)


def _race(stack: Stack, nodes: tuple[str, str], sale: DemoSale, sku: str) -> int:
    """How many of the two got an order."""
    together = threading.Barrier(2)

    def order(node: str, token: str) -> bool:
        url = f"http://{HOST}:{stack.port(node)}/api/v1/sales/{sale.sale}/orders"
        headers = {"X-Session-Token": token, "Idempotency-Key": uuid.uuid4().hex}
        together.wait()
        return requests.post(url, json={"lines": [{"sku": sku, "quantity": 1}]}, headers=headers, timeout=30).ok

    with ThreadPoolExecutor(2) as threads:
        return sum(threads.map(order, nodes, sale.tokens))
