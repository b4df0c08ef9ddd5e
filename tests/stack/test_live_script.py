"""What live.js tells a page, in a real browser."""

import json

import pytest

from tests.support.patience import soon

FOLLOW = """async (slug) => {
  const { followSale } = await import("/static/storefront/live.js");
  Object.assign(window, { shown: [], reachable: [] });
  followSale(slug, 0, (sale) => shown.push(sale), (is) => reachable.push(is));
}"""


def follow(shop, page, sale):
    page.goto(f"{shop.url()}/accounts/login/")
    page.evaluate(FOLLOW, sale.sale)
    soon(lambda: page.evaluate("shown.length"))


def test_changes_reach_the_page_as_whole_snapshots(shop, browser):
    sale, page, frames, asked = shop.demo_sale(stock=2, offers=30, buyers=1), browser.new_page(), [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(text)))
    page.on("request", lambda request: "/api/" in request.url and asked.append(request.url))
    follow(shop, page, sale)
    shop.order(sale, sale.tokens[0])
    soon(lambda: page.evaluate("shown.at(-1).offers[0].held"))

    first, *_, last = page.evaluate("shown")
    assert last.pop("version") > first["version"]
    assert last == shop.call("GET", f"/sales/{sale.sale}", via="web-1").json()
    assert first["offers"][0]["held"] == 0
    assert max(map(len, frames[1:])) < 150 < len(json.dumps(last)) / 10
    assert not asked


@pytest.mark.parametrize(
    ("stopped", "has_socket"),
    [
        (["redis"], True),
        pytest.param(["redis"], False, marks=pytest.mark.long),
        pytest.param(["postgres"], True, marks=pytest.mark.long),
        pytest.param(["web-1", "web-2"], True, marks=pytest.mark.long),
        (["web-1", "web-2"], False),
        pytest.param(["nginx", "live-1", "live-2"], True, marks=pytest.mark.long),
    ],
    ids=str,
)
def test_the_page_is_told_of_an_outage_and_of_its_end(shop, browser, stopped, has_socket):
    sale, page = shop.demo_sale(stock=2), browser.new_page()
    if not has_socket:
        page.route_web_socket("**/ws/**", lambda socket: None)
    follow(shop, page, sale)
    shop.stop(*stopped)
    try:
        soon(lambda: page.evaluate("reachable.length"))
        assert page.evaluate("reachable") == [False]
    finally:
        shop.start(*stopped)
    soon(lambda: page.evaluate("reachable.at(-1)"))


def test_control_losing_only_the_live_nodes_is_no_outage(shop, browser):
    sale, page = shop.demo_sale(stock=2, buyers=1), browser.new_page()
    follow(shop, page, sale)
    shop.stop("live-1", "live-2")
    try:
        shop.order(sale, sale.tokens[0])
        soon(lambda: page.evaluate("shown.at(-1).offers[0].held"))
    finally:
        shop.start("live-1", "live-2")
    assert page.evaluate("reachable") == []
