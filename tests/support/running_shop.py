"""Drive a whole stack from outside, as a shopper's program and an operator would."""

import contextlib
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import psutil
import requests

from deploy.local import application, lifecycle
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.management import Management


@dataclass
class RunningShop:
    stack: Stack

    def url(self, process="nginx"):
        return f"http://127.0.0.1:{self.stack.port(process)}"

    @property
    def management(self):
        return Management(application.environment(self.stack))

    def manage(self, *arguments, stdin=""):
        return self.management.run(*map(str, arguments), stdin=stdin)

    def demo_sale(self, **options):
        return self.management.demo_sale(**options)

    def call(self, method, path, token=None, *, via="nginx", headers=None, **options):
        """On a new connection."""
        headers = {"X-Session-Token": token, **(headers or {})}
        return requests.request(method, f"{self.url(via)}/api/v1{path}", headers=headers, timeout=40, **options)

    def order(self, sale, token, *, sku=None, quantity=1, key=None, via="nginx"):
        body = {"lines": [{"sku": sku or sale.skus[0], "quantity": quantity}]}
        headers = {"Idempotency-Key": key or uuid.uuid4().hex}
        return self.call("POST", f"/sales/{sale.sale}/orders", token, json=body, headers=headers, via=via)

    def order_patiently(self, sale, token, *, sku=None, tries=5):
        """Repeats an order that is told `busy`, as a client should: on a slow machine, any wait can run out."""
        key = uuid.uuid4().hex
        for _ in range(tries):
            response = self.order(sale, token, sku=sku, key=key)
            if response.status_code != 503 or response.json()["code"] != "busy":
                break
            time.sleep(int(response.headers["Retry-After"]))
        return response

    def rush(self, sale, tokens=None, *, sku=None, at_once=32):
        """Each buyer orders one unit. Returns each one's last response."""
        with ThreadPoolExecutor(at_once) as threads:
            return list(threads.map(lambda token: self.order_patiently(sale, token, sku=sku), tokens or sale.tokens))

    def assert_clean_audit(self, sale, *, told=None):
        """`told` is every response that buyers got."""
        ids = None if told is None else {response.json()["id"] for response in told if response.ok}
        result = self.management.audit(sale.sale, ids)
        assert result.returncode == 0, result.stdout + result.stderr

    def stop(self, *names):
        Supervisor(self.stack).stop(names)

    def start(self, *names, **settings):
        programs = lifecycle.programs(self.stack)
        for name in names:
            programs[name].environment |= settings
        Supervisor(self.stack).start(programs[name] for name in names)

    def restart(self, *names, **settings):
        self.stop(*names)
        self.start(*names, **settings)


def answers(responses):
    """How many got each answer: the status of a success, or the code of a refusal."""
    return Counter(response.status_code if response.ok else response.json()["code"] for response in responses)


@contextlib.contextmanager
def frozen(shop, name):
    parent = psutil.Process(Supervisor(shop.stack).processes()[name]["pid"])
    parent.suspend()
    family = [parent, *parent.children(recursive=True)]
    try:
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()
