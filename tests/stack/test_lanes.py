"""A full lane sheds its own kind at NGINX, and holds up no other."""

import contextlib
import json
import select
import socket

import pytest
import requests
from playwright.sync_api import expect

from deploy.local.ports import HOST
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS
from tests.support.running_shop import frozen
from tests.support.shopper import Shopper


@contextlib.contextmanager
def crowd(shop, size, path, body="", token=""):
    """POSTs that wait. Enters once one of them has been refused."""
    head = f"POST {path} HTTP/1.0\r\nHost: localhost\r\nX-Session-Token: {token}\r\nContent-Length: {len(body)}\r\n"
    with contextlib.ExitStack() as opened:
        clients, answered = [], select.poll()
        for _ in range(size):
            clients.append(opened.enter_context(socket.create_connection((HOST, shop.stack.port("nginx")), timeout=60)))
            clients[-1].sendall(f"{head}Content-Type: application/json\r\n\r\n{body}".encode())
            answered.register(clients[-1], select.POLLIN)
        ready = dict(wait_until(lambda: answered.poll(100)))
        yield [client.recv(65536).decode() for client in clients if client.fileno() in ready]


def logged(shop, response):
    log, request_id = shop.stack.folder("nginx") / "access.log", response.headers["X-Request-ID"]
    [line] = wait_until(lambda: [each for each in log.read_text().splitlines() if request_id in each])
    return json.loads(line)


def payers(shop, sale, size):
    token = sale.tokens[0]
    path = f"/api/v1/orders/{shop.order(sale, token).json()['id']}/payments"
    return crowd(shop, size, path, json.dumps({"address": ADDRESS}), token)


def test_a_gateway_that_hangs_holds_up_nothing_but_paying(shop):
    sale = shop.demo_sale(stock=5, buyers=2)
    with frozen(shop, "gateway"), payers(shop, sale, 300) as refused:
        assert all(" 503 " in each and '"busy"' in each and "Retry-After: " in each for each in refused)
        assert shop.order(sale, sale.tokens[1]).status_code == 201
        for path in (f"/sales/{sale.sale}/", "/accounts/login/", "/admin/login/", "/readyz"):
            assert requests.get(shop.url() + path).status_code == 200
        assert requests.post(f"{shop.url()}/webhooks/demo").status_code == 400


def test_control_a_page_in_the_same_lane_is_held_up(shop):
    sale, page = shop.demo_sale(stock=5, buyers=1), f"{shop.url()}/orders/any/back/"
    with frozen(shop, "gateway"), payers(shop, sale, 300):
        assert requests.get(page).status_code == 503
    wait_until(lambda: requests.get(page).status_code == 404)


@pytest.mark.parametrize(
    ("request_line", "lane"),
    [
        ("POST /sales/a/buy/", "order"),
        ("GET /sales/a/buy/", "order"),
        ("GET /orders/a/", "page"),
        ("GET /api/v1/sales/a/queue", "join"),
        ("POST /orders/a/", "gateway"),
        ("POST /accounts/login/", "password"),
        ("POST /accounts/login/code/", "page"),
        ("PUT /api/auth/app/v1/auth/login", "password"),
        ("POST /admin/login/", "staff_password"),
        ("GET /sales/a/", "cache"),
    ],
)
def test_nginx_chooses_the_lane_whatever_the_client_says(shop, request_line, lane):
    method, path = request_line.split()
    response = requests.request(method, shop.url() + path, headers={"X-Lane": "staff"}, allow_redirects=False)
    assert logged(shop, response)["lane"] == lane


def test_a_shed_press_is_told_so_in_the_shoppers_language_and_buy_is_tried_again(shop, browser):
    sale = shop.demo_sale(stock=5, buyers=2)
    page = (shopper := Shopper(browser, shop, sale.tokens[1], locale="vi-VN")).page
    page.goto(f"/sales/{sale.sale}/buy/?sku={sale.skus[0]}")
    with frozen(shop, "gateway"), payers(shop, sale, 300):  # It also leaves NGINX a copy of the page.
        shed = [requests.post(f"{shop.url()}/orders/any/", headers={"Accept-Language": "vi"}) for _ in range(16)]
    assert {each.status_code for each in shed} == {503}
    assert all("chưa được thực hiện" in each.text and "Doorbuster" in each.text for each in shed)
    assert len({each.headers["Retry-After"] for each in shed}) > 1
    entry = logged(shop, shed[0])
    assert (entry["method"], entry["path"], entry["lane"]) == ("POST", "/orders/any/", "gateway")
    assert requests.get(f"{shop.url()}/static/storefront/retry.js", headers={"Accept-Language": "vi"}).ok

    with frozen(shop, "web-1"), frozen(shop, "web-2"), crowd(shop, 330, "/api/v1/sales/any/orders"):
        shopper.press("Mua ngay")
        expect(page.get_by_role("status")).to_contain_text("đang thử lại")
        expect(page.get_by_text("chưa được thực hiện")).to_be_visible()
    expect(page.get_by_role("timer")).to_be_visible()
    assert shop.call("GET", "/orders", sale.tokens[1]).json()["count"] == 1


def test_a_shed_check_out_is_tried_again(shop, browser):
    sale = shop.demo_sale(stock=5, buyers=2)
    page = (shopper := Shopper(browser, shop, sale.tokens[1], locale="en-US")).page
    page.goto(f"/sales/{sale.sale}/")
    shopper.press("Add to basket")
    expect(page.get_by_role("button", name="Check out")).to_be_visible()
    english = {"Accept-Language": "en"}  # Frozen nodes cannot give NGINX its copies of the page and the script.
    with frozen(shop, "gateway"), payers(shop, sale, 300):
        assert requests.post(f"{shop.url()}/orders/any/", headers=english).status_code == 503
    assert requests.get(f"{shop.url()}/static/storefront/retry.js", headers=english).ok

    with frozen(shop, "web-1"), frozen(shop, "web-2"), crowd(shop, 330, "/api/v1/sales/any/orders"):
        shopper.press("Check out")
        expect(page.get_by_role("status")).to_contain_text("trying again")
    expect(page.get_by_role("timer")).to_be_visible()
    assert shop.call("GET", "/orders", sale.tokens[1]).json()["count"] == 1
