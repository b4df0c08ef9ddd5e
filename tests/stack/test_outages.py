"""One part stops, dies or hangs while people are buying."""

import contextlib
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from deploy.local.ports import HOST
from tests.support.monitoring import TOKEN
from tests.support.patience import soon, wait_until
from tests.support.paying import ADDRESS
from tests.support.running_shop import answers, frozen


@pytest.fixture(scope="module")
def sale(shop):
    return shop.demo_sale(stock=100, buyers=30)


@pytest.fixture(scope="module")
def buyers(sale):
    return iter(sale.tokens)


@contextlib.contextmanager
def posting(shop, sale, token):
    """Counts the answers to one order, sent again and again on kept-alive connections. NGINX never repeats a POST."""
    seen, done = [], threading.Event()
    url, body = f"{shop.url()}/api/v1/sales/{sale.sale}/orders", {"lines": [{"sku": sale.skus[0], "quantity": 1}]}

    def post(pause):
        with requests.Session() as session:
            while not done.wait(pause):
                headers = {"X-Session-Token": token, "Idempotency-Key": "again"}
                seen.append(session.post(url, json=body, headers=headers).status_code)

    with ThreadPoolExecutor() as threads:
        shoppers = [threads.submit(post, pause) for pause in (0.02, 0.03, 0.05, 0.5)]
        try:
            yield seen
        finally:
            done.set()
    for each in shoppers:
        each.result()


def status(shop, path, via, **options):
    return requests.get(shop.url(via) + path, timeout=40, **options).status_code


def health(shop):
    response = requests.get(f"{shop.url()}/health/", headers={"Authorization": f"Bearer {TOKEN}"}, timeout=40)
    return {name for name, state in response.json()["checks"].items() if state != "ok"}


def test_replacing_one_node_at_a_time_under_load_fails_no_request(shop, sale, buyers):
    with posting(shop, sale, next(buyers)) as seen:
        soon(lambda: len(seen) > 10)
        shop.restart("web-1")
        shop.restart("web-2")
    assert set(seen) <= {200, 201, 429}  # Only a node can have said that there were too many tries.


def test_nginx_passes_over_a_node_that_hangs(shop):
    with ThreadPoolExecutor() as threads, frozen(shop, "web-1"):
        asked = []
        for _ in range(20):
            asked.append(threads.submit(status, shop, "/api/v1/orders", "nginx"))
            with contextlib.suppress(TimeoutError):
                asked[-1].result(timeout=0.5)
        wait_until(lambda: sum(each.done() for each in asked) >= 15, seconds=20)  # Taking turns, it would have had ten.
    assert {each.result() for each in asked} == {401}


def test_nginx_repeats_a_get_that_a_node_dropped_but_never_a_post(shop):
    heard = Counter()

    def drop_every_request(listener):
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as client:
                    heard[client.recv(65536).split()[0].decode()] += 1

    shop.stop("web-1")
    try:
        assert answers(shop.call("POST", "/sales/any/queue") for _ in range(6)) == {"not_signed_in": 6}
        with socket.create_server((HOST, shop.stack.port("web-1"))) as listener:
            threading.Thread(target=drop_every_request, args=[listener], daemon=True).start()
            gets = answers(shop.call("GET", "/orders") for _ in range(8))
            posts = answers(shop.call("POST", "/sales/any/queue") for _ in range(8))
            api_posts = heard["POST"]
            pages = [requests.post(f"{shop.url()}/basket/") for _ in range(8)]
            listener.shutdown(socket.SHUT_RDWR)
    finally:
        shop.start("web-1")
    assert (gets, heard["GET"] > 0) == ({"not_signed_in": 8}, True)
    assert posts["unavailable"] == api_posts > 0
    assert sum("may or may not have been carried out" in page.text for page in pages) == heard["POST"] - api_posts > 0


def test_with_postgres_frozen_buyers_are_told_and_nodes_are_alive_but_not_ready(shop, sale, buyers):
    tokens, nodes = [next(buyers) for _ in range(16)], ("web-1", "live-1")
    with frozen(shop, "postgres"), ThreadPoolExecutor(32) as threads:
        orders = [threads.submit(shop.order, sale, token, key="frozen") for token in tokens]
        ready = [threads.submit(status, shop, "/readyz", node) for node in nodes]
        while not all(each.done() for each in (*orders, *ready)):
            assert [status(shop, "/livez", node) for node in nodes] == [200, 200]
            time.sleep(0.2)
    told = [each.result() for each in orders]
    assert {(each.status_code, "Retry-After" in each.headers) for each in told} == {(503, True)}
    assert [each.result() for each in ready] == [503, 503]

    for token in tokens:  # Whether or not the first try was committed on waking, each has one order.
        soon(lambda token=token: shop.order(sale, token, key="frozen").ok)
        assert shop.call("GET", "/orders", token).json()["count"] == 1
    soon(lambda: [status(shop, "/readyz", node) for node in nodes] == [200, 200])


def test_with_redis_frozen_pages_work_and_nobody_is_signed_out(shop, sale, buyers):
    token = next(buyers)
    with frozen(shop, "redis"), ThreadPoolExecutor() as threads:
        public = [threads.submit(status, shop, path, "web-1") for path in ("/", f"/sales/{sale.sale}/", "/readyz")]
        refused, report = threads.submit(shop.order, sale, token), threads.submit(health, shop)
        page = requests.get(f"{shop.url()}/orders/", cookies={"sessionid": token})
    assert [each.result() for each in public] == [200] * 3
    assert (answers([refused.result()]), "Retry-After" in refused.result().headers) == ({"unavailable": 1}, True)
    assert (page.status_code, "Set-Cookie" in page.headers) == (503, False)
    assert {"redis_state", "redis_broker"} <= report.result()

    soon(lambda: shop.order(sale, token, key="thawed").ok)
    soon(lambda: not health(shop))


def test_with_storage_and_the_gateway_frozen_people_buy_and_their_holds_stand(shop, sale, buyers):
    token = next(buyers)
    with ThreadPoolExecutor() as threads, frozen(shop, "s3"), frozen(shop, "gateway"):
        report, order = threads.submit(health, shop), shop.order(sale, token).json()
        paying = threads.submit(shop.call, "POST", f"/orders/{order['id']}/payments", token, json={"address": ADDRESS})
        assert shop.order(sale, next(buyers)).status_code == 201
        assert "storage" in report.result()
        assert shop.call("GET", f"/orders/{order['id']}", token).json()["status"] == "held"
    assert paying.result().ok
    shop.assert_clean_audit(sale)
