"""Two nodes of two workers each, and a real Prometheus that scrapes them."""

import json
import re
import signal
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from deploy.local.application import LIVE_NODES, WEB_NODES
from tests.support.monitoring import BEARER, scrape
from tests.support.patience import wait_until
from tests.support.prometheus import MONITORING, running_prometheus
from tests.support.sockets import message, open_socket


@pytest.fixture(scope="module")
def prometheus(shop, tmp_path_factory):
    ports = {"web": map(shop.stack.port, WEB_NODES), "live": map(shop.stack.port, LIVE_NODES)}
    ports["worker"] = map(shop.stack.port, ("worker", "tasks"))
    with running_prometheus(tmp_path_factory.mktemp("prometheus"), **ports) as call:
        yield call


@pytest.fixture(scope="module")
def sale(shop):
    return shop.demo_sale(stock=50, buyers=50, queue_rate=1000)


def master_of(shop, name):
    bind = f"--bind=127.0.0.1:{shop.stack.port(name)}"
    processes = [each for each in psutil.process_iter(["cmdline"]) if bind in (each.info["cmdline"] or [])]
    return next(each for each in processes if each.parent() not in processes)


@pytest.mark.parametrize("path", ["/metrics", "//metrics", "/%6detrics", "/ws/../metrics", "/metrics/"])
def test_nginx_does_not_serve_metrics_even_to_a_monitor(shop, path):
    assert requests.get(shop.url() + path, headers=BEARER).status_code == 404


def test_a_node_counts_each_request_once_through_deaths_and_a_reload(shop):
    master, url = master_of(shop, "web-1"), shop.url("web-1")

    def counts():
        return [scrape(shop.url(node))("requests_total", method="PATCH", view="none") for node in WEB_NODES]

    def send_and_count():
        here, there = counts()
        assert [here, there] == expected
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(lambda _: requests.patch(f"{url}/{uuid.uuid4()}"), range(40)))
        expected[0] += 40
        assert [counts() for _ in range(3)] == [expected] * 3  # Whichever worker answers.

    def replace_workers(action):
        old = set(master.children())
        action(old)
        wait_until(lambda: len(now := set(master.children())) == 2 and not now & old)
        wait_until(lambda: scrape(url)("workers") == 2)

    expected = counts()
    send_and_count()
    replace_workers(lambda old: master.send_signal(signal.SIGHUP))
    for _ in range(3):
        send_and_count()
        replace_workers(lambda old: [worker.kill() for worker in old])
    send_and_count()


def test_live_nodes_count_their_open_sockets(shop, sale):
    url = shop.url("live-1")
    wait_until(lambda: scrape(url)("sockets") == 0)
    with open_socket(f"{url}/ws/sales/{sale.sale}") as one, open_socket(f"{url}/ws/sales/{sale.sale}") as two:
        message(one), message(two)
        assert (scrape(url)("sockets"), scrape(url)("sockets_limit")) == (2, 10_000)
    wait_until(lambda: scrape(url)("sockets") == 0)
    assert requests.get(f"{url}/metrics").status_code == 401


def test_every_query_of_the_dashboard_and_the_alerts_works_on_real_metrics(shop, sale, prometheus):
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    queries = [each["expr"].replace("$__rate_interval", "1m") for panel in panels for each in panel.get("targets", [])]
    assert shop.call("POST", f"/sales/{sale.sale}/queue", sale.tokens[0]).ok
    wait_until(lambda: shop.order(sale, sale.tokens[0]).ok)

    def unanswered():
        return [query for query in queries if not prometheus("query", query=query)["result"]]

    try:
        wait_until(lambda: shop.call("GET", "/orders") is not None and not unanswered())
    finally:
        assert unanswered() == []

    def rules():
        return [rule for group in prometheus("rules")["groups"] for rule in group["rules"]]

    wait_until(lambda: all(rule["health"] == "ok" for rule in rules()))

    def unknown(query):
        """The metrics and labels that it names and that no node has. A healthy shop leaves most alerts empty."""
        series = {
            name: prometheus("series", **{"match[]": name}) for name in re.findall(r"doorbuster_\w+|\bup\b", query)
        }
        labels = re.findall(r"(\w+)[!=]~?=?\"", query) + re.findall(r"by \((\w+)\)", query)
        known = {label for found in series.values() for each in found for label in each}
        return [name for name, found in series.items() if not found] + [each for each in labels if each not in known]

    assert [(query, unknown(query)) for query in queries + [rule["query"] for rule in rules()] if unknown(query)] == []
    assert unknown('doorbuster_request_total + doorbuster_workers{node="a"}') == ["doorbuster_request_total", "node"]
