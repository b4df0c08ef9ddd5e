import json
from concurrent.futures import ThreadPoolExecutor

import requests
from playwright.sync_api import expect

from loadtests.management import DemoSale
from tests.support.paying import ADDRESS


def join(shop, sale, token, via="nginx"):
    return shop.call("POST", f"/sales/{sale.sale}/queue", token, via=via).json()


def visit(browser, shop, sale, token, **options):
    """Follow the sale page's "Buy"."""
    context = browser.new_context(**options)
    context.add_cookies([{"name": "sessionid", "value": token, "url": shop.url()}])
    page = context.new_page()
    page.goto(f"{shop.url()}/sales/{sale.sale}/buy/?sku={sale.skus[0]}")
    return page


def test_a_shopper_has_one_place_whichever_node_they_ask(shop):
    sale = shop.demo_sale(stock=5, buyers=2, queue_rate=0.001)
    first, second = sale.tokens
    assert join(shop, sale, first, "web-1")["state"] == "admitted"
    with ThreadPoolExecutor(6) as tabs:
        places = list(tabs.map(lambda node: join(shop, sale, second, node), ["web-1", "web-2"] * 3))
    assert {(place["position"], place["crowd"]) for place in places} == {(1, 1)}
    assert [shop.order(sale, token, via="web-2").status_code for token in (first, second)] == [201, 403]


def test_the_page_moves_on_by_itself_with_and_without_javascript(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=3, queue_rate=10)
    join(shop, sale, sale.tokens[0])
    order = shop.order(sale, sale.tokens[0]).json()
    plain = visit(browser, shop, sale, sale.tokens[1], java_script_enabled=False)
    scripted = visit(browser, shop, sale, sale.tokens[2])
    for number, page in enumerate((scripted, plain), 1):
        page.get_by_role("button", name="Join the queue").click()
        expect(page.locator("#room")).to_contain_text(f"You are number {number}")
    expect(scripted.locator("#room")).to_contain_text("number 1 of 2")
    expect(plain.locator("#room")).to_contain_text("All held")

    shop.call("POST", f"/orders/{order['id']}/cancel", sale.tokens[0])
    for page in (plain, scripted):
        expect(page.get_by_text("It is your turn")).to_be_visible()
    plain.get_by_role("button", name="Buy now").click()
    expect(plain.get_by_text("held for you")).to_be_visible()


def test_a_browser_solves_the_challenge_and_one_without_javascript_is_told_why_not(shop, browser):
    result = shop.manage("demo_sale", "--slug=puzzle", "--stock=1", "--buyers=1", "--queue-rate=1", "--challenge")
    sale = DemoSale(**json.loads(result.stdout))
    plain = visit(browser, shop, sale, sale.tokens[0], java_script_enabled=False)
    expect(plain.locator("noscript p")).to_be_visible()
    plain.get_by_role("button", name="Join the queue").click()
    expect(plain.get_by_role("alert")).to_contain_text("needs a solved challenge")

    scripted = visit(browser, shop, sale, sale.tokens[0])
    scripted.get_by_role("button", name="Join the queue").click()
    expect(scripted.get_by_text("It is your turn")).to_be_visible(timeout=120_000)


def test_a_waiting_page_hears_of_the_end_without_asking(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=2, queue_rate=10)
    winner, loser = sale.tokens
    join(shop, sale, winner)
    order = shop.order(sale, winner).json()
    join(shop, sale, loser)
    page = visit(browser, shop, sale, loser)
    page.route("**/queue/**", lambda request: request.abort())
    expect(page.get_by_text("You are number 1")).to_be_visible()

    gateway = shop.call("POST", f"/orders/{order['id']}/payments", winner, json={"address": ADDRESS}).json()["url"]
    requests.post(gateway, {"outcome": "paid"}, allow_redirects=False)
    expect(page.get_by_text("Everything has been paid for")).to_be_visible()
    expect(page.get_by_text("You are number 1")).to_be_hidden()


def test_a_sale_with_no_stock_yet_is_not_over_before_it_opens(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=1, queue_rate=10, starts_in=3600)
    join(shop, sale, sale.tokens[0])
    page = visit(browser, shop, sale, sale.tokens[0])
    snapshot = shop.call("GET", f"/sales/{sale.sale}").json()
    emptied = snapshot | {"offers": [snapshot["offers"][0] | {"available": 0}], "version": 10**18}
    page.route_web_socket("**/ws/**", lambda socket: socket.send(json.dumps(emptied)))
    page.goto(f"{shop.url()}/sales/{sale.sale}/queue/")
    expect(page.locator("[data-sku]")).to_have_text("Sold out")
    expect(page.get_by_text("Everything has been paid for")).to_be_hidden()
