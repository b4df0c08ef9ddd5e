"""Whole purchases a second through the storefront's pages, as a signed-in browser with no JavaScript makes them."""

import argparse
import re
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from itertools import islice
from statistics import median
from urllib.parse import urlencode

from deploy.local.errors import DevError
from deploy.local.places import COMMAND
from deploy.local.ports import HOST
from loadtests.details import ADDRESS
from loadtests.management import DemoSale

from .buyers import Rush
from .rig import Rig, temporary_rig

AT_ONCE, BUYERS, RUNS = 32, 200, 3
FIELD = re.compile(r'<input type="\w+" name="([\w-]+)" value="([\w-]*)"')


class Browser:
    def __init__(self, port: int, session: str) -> None:
        self.port, self.requests, self.page = port, 0, ""
        self.cookies = {"sessionid": session, "csrftoken": secrets.token_hex(16)}

    def visit(self, path: str, form: dict[str, str] | None = None) -> str:
        """Follows redirects within the shop, and returns the address that they end at."""
        headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}
        body = urlencode({**form, "csrfmiddlewaretoken": self.cookies["csrftoken"]}) if form else None
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(HTTPConnection(HOST, self.port, timeout=60)) as connection:
            connection.request("POST" if form else "GET", path, body, headers)
            response = connection.getresponse()
            self.page = response.read().decode()
        self.requests += 1
        if response.status not in (200, 302):
            raise DevError(f"{path} answered {response.status}.")
        for line in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: cookie.coded_value for name, cookie in SimpleCookie(line).items()}
        target = response.headers.get("Location", "")
        return self.visit(target) if target.startswith("/") else target or path


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog=f"{COMMAND} bench journey", description=__doc__).parse_args(arguments)
    with temporary_rig(buyers=BUYERS * (RUNS + 1)) as rig:
        sale = rig.sale()
        warm_up, *runs = (_run(rig, sale) for _ in range(RUNS + 1))
        rig.audit(sale, [warm_up, *runs])

    rates = [run.per_second for run in runs]
    p50, p99 = (median(run.milliseconds(percentile) for run in runs) for percentile in (50, 99))
    print(f"Journeys a second: {median(rates):.1f} ({min(rates):.1f}-{max(rates):.1f}), with {AT_ONCE} at once.")
    print(f"One takes {p50:.0f} ms at p50 and {p99:.0f} ms at p99.", *rig.problems, sep="\n")
    return int(bool(rig.problems))


def _run(rig: Rig, sale: DemoSale) -> Rush:
    browsers, began = [Browser(rig.port, token) for token in islice(rig.buyers, BUYERS)], time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as threads:
        orders, waits = zip(*threads.map(lambda browser: _buy(browser, sale), browsers), strict=True)
    run = Rush(time.perf_counter() - began, {201: list(waits)}, list(orders))
    print(f"{BUYERS} journeys of {browsers[0].requests} requests each: {run.seconds:.1f} s", flush=True)
    return run


def _buy(browser: Browser, sale: DemoSale) -> tuple[str, float]:
    """From "Add to basket" until the gateway's page is ready. Returns the order's id, and the seconds it all took."""
    began = time.perf_counter()
    basket = browser.visit(f"/sales/{sale.sale}/basket/", {"sku": sale.skus[0]})
    order = browser.visit(basket, dict(FIELD.findall(browser.page)) | {"check_out": sale.sale})
    if not order.startswith("/orders/") or browser.visit(order, ADDRESS) == order:
        raise DevError(f"{order} did not lead to the gateway.")
    return order.split("/")[2], time.perf_counter() - began
