"""The sale's page in a real browser."""

import json
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import psycopg
from playwright.sync_api import expect

from deploy.local import postgres


def visit(shop, page, sale):
    page.goto(f"{shop.url()}/sales/{sale.sale}/")
    page.evaluate("window.neverReloaded = true")


def test_stock_falls_without_a_reload_before_and_after_the_live_node_restarts(shop, browser):
    sale, page = shop.demo_sale(stock=2, buyers=2), browser.new_page()
    page.route("**/api/**", lambda route: route.abort())  # So that only the socket can bring news.
    shop.stop("live-2")
    try:
        visit(shop, page, sale)
        expect(page.locator(".stock")).to_have_text("2 left")
        shop.order(sale, sale.tokens[0], via="web-1")
        expect(page.locator(".stock")).to_have_text("1 left")
        expect(page.get_by_role("button", name="Buy now")).to_be_enabled()
        expect(page.locator("progress")).to_have_js_property("position", 0.5)
        shop.restart("live-1")
        shop.order(sale, sale.tokens[1], via="web-2")
        expect(page.locator(".stock")).to_contain_text("All held")
    finally:
        shop.start("live-2")
    expect(page.get_by_role("button", name="Buy now")).to_be_disabled()
    assert page.evaluate("window.neverReloaded")


def test_with_no_socket_the_page_polls(shop, browser):
    sale, page = shop.demo_sale(stock=2, buyers=1), browser.new_page()
    page.route_web_socket("**/ws/**", lambda socket: None)  # It connects, and never says a word.
    visit(shop, page, sale)
    shop.order(sale, sale.tokens[0])
    expect(page.locator(".stock")).to_have_text("1 left")


def test_an_older_version_never_overwrites_a_newer_one(shop, browser):
    sale, page = shop.demo_sale(stock=9), browser.new_page()
    answer = shop.call("GET", f"/sales/{sale.sale}")
    snapshot, version = answer.json(), int(answer.headers["Sale-Version"]) + 10**9

    def tell(socket):
        for step, available in ((2, 5), (1, 7), (3, 3)):
            offers = [snapshot["offers"][0] | {"available": available}]
            socket.send(json.dumps(snapshot | {"offers": offers, "version": version + step}))

    page.route_web_socket("**/ws/**", tell)
    page.add_init_script("""
        window.shown = [];
        new MutationObserver((changes) => shown.push(...changes.flatMap((c) => [...c.addedNodes].map((n) => n.data))))
          .observe(document, { childList: true, subtree: true });
    """)
    visit(shop, page, sale)
    expect(page.locator(".stock")).to_have_text("3 left")
    assert {"5 left", "7 left"} & set(page.evaluate("shown")) == {"5 left"}


def test_a_quiet_socket_that_has_missed_a_change_is_replaced(shop, browser):
    sale, page = shop.demo_sale(stock=9), browser.new_page()
    answer = shop.call("GET", f"/sales/{sale.sale}")
    snapshot, version = answer.json(), int(answer.headers["Sale-Version"]) + 10**9

    def after(orders):
        return snapshot | {"offers": [snapshot["offers"][0] | {"available": 9 - orders}], "version": version + orders}

    greetings = iter([after(1), after(3)])
    page.route_web_socket("**/ws/**", lambda socket: socket.send(json.dumps(next(greetings))))
    page.clock.set_system_time(datetime.now(UTC))
    visit(shop, page, sale)
    expect(page.locator(".stock")).to_have_text("8 left")

    page.route("**/api/**", lambda route: route.fulfill(json=after(2), headers={"Sale-Version": str(version + 2)}))
    page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=2))
    expect(page.locator(".stock")).to_have_text("6 left")  # Only a second socket can say so.


def test_the_sale_opens_by_the_servers_clock_in_the_shoppers_zone(shop, browser):
    sale, page = shop.demo_sale(stock=1, starts_in=3600), browser.new_page(timezone_id="Asia/Kathmandu")
    page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=5))
    visit(shop, page, sale)
    opening = datetime.fromisoformat(shop.call("GET", f"/sales/{sale.sale}").json()["starts_at"])
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"Opens in\s.*00 hours\s+5\d min\s+\d\d sec", re.DOTALL))
    expect(page.locator(".opening .tag")).to_contain_text(f"{opening.astimezone(ZoneInfo('Asia/Kathmandu')):%H:%M}")
    expect(page.get_by_role("button", name="Buy now")).to_be_disabled()

    with psycopg.connect(postgres.url(shop.stack)) as database:
        database.execute("UPDATE sales_sale SET starts_at = now() + '2 s' WHERE slug = %s", [sale.sale])
    expect(page.get_by_role("button", name="Buy now")).to_be_enabled()
    expect(page.get_by_role("timer")).to_be_hidden()
    assert page.evaluate("window.neverReloaded")
