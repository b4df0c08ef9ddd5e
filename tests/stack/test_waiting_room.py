import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from playwright.sync_api import expect

from loadtests.management import DemoSale
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS
from tests.support.shopper import Shopper

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError") } })
}"""


def join(shop, sale, token, via="nginx"):
    return shop.call("POST", f"/sales/{sale.sale}/queue", token, via=via).json()


def as_staff(shop, sale, code):
    script = (
        "from datetime import timedelta; from django.utils.timezone import now;"
        "from shop.dashboard.control.steps import announce_change;"
        f"sales = Sale.objects.filter(slug={sale.sale!r}); {code}; announce_change({sale.sale!r})"
    )
    result = shop.manage("shell", "-c", script)
    assert result.returncode == 0, result.stderr


def change(shop, sale, terms):
    as_staff(shop, sale, f"sales.update({terms})")


def control_room(browser, shop, sale):
    page = browser.new_page()
    page.goto(f"{shop.url()}/admin/sales/sale/?q={sale.sale}")
    page.get_by_label("Email").fill("merchant@example.com")
    page.get_by_label("Password").first.fill("doorbuster")
    page.get_by_role("button", name="Log in").click()
    page.locator("#result_list").get_by_role("link", name=sale.sale).click()
    return page


def asks_of(page):
    asks = []
    page.on("request", lambda request: "/ticket/" in request.url and asks.append(request.method))
    return asks


def visit(browser, shop, sale, token, path=None, **options):
    """Follow the sale page's "Buy"."""
    context = browser.new_context(**options)
    context.add_cookies([{"name": "sessionid", "value": token, "url": shop.url()}])
    page = context.new_page()
    page.goto(f"{shop.url()}/sales/{sale.sale}/" + (f"buy/?sku={sale.skus[0]}" if path is None else path))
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
    expect(scripted.get_by_text("It is your turn")).to_be_visible()
    expect(scripted).to_have_title(re.compile("^It is your turn"))
    expect(plain.locator("#room")).to_contain_text("kept for a shopper ahead")
    scripted.get_by_role("button", name="Buy now").click()
    scripted.get_by_role("button", name="Cancel").click()
    expect(plain.get_by_text("It is your turn")).to_be_visible()
    plain.get_by_role("button", name="Buy now").click()
    expect(plain.get_by_text("held for you")).to_be_visible()


def test_a_browser_solves_the_challenge_and_one_without_javascript_is_told_why_not(shop, browser):
    result = shop.manage("demo_sale", "--slug=puzzle", "--stock=1", "--buyers=1", "--queue-rate=1", "--challenge")
    sale = DemoSale(**json.loads(result.stdout))
    plain = visit(browser, shop, sale, sale.tokens[0], java_script_enabled=False)
    plain.get_by_role("button", name="Join the queue").click()
    expect(plain.locator("noscript p")).to_be_visible()
    expect(plain.get_by_role("alert")).to_contain_text("needs a solved challenge")

    scripted = visit(browser, shop, sale, sale.tokens[0])
    scripted.wait_for_url("**/place/**")

    def spoil(route):  # As time would.
        route.continue_(post_data="solution=old")

    scripted.route("**/place/**", spoil, times=1)
    scripted.get_by_role("button", name="Join the queue").click()
    expect(scripted.get_by_text("It is your turn")).to_be_visible(timeout=120_000)


def test_a_waiting_page_hears_of_a_sell_out_without_asking_and_gets_the_unit_that_is_added(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=2, queue_rate=10)
    winner, loser = sale.tokens
    join(shop, sale, winner)
    order = shop.order(sale, winner).json()
    join(shop, sale, loser)
    page = visit(browser, shop, sale, loser)
    expect(page.get_by_text("You are number 1")).to_be_visible()
    asks = asks_of(page)

    gateway = shop.call("POST", f"/orders/{order['id']}/payments", winner, json={"address": ADDRESS}).json()["url"]
    requests.post(gateway, {"outcome": "paid"}, allow_redirects=False)
    expect(page.get_by_text("Everything has been paid for")).to_be_visible()
    expect(page.get_by_text("You are number 1")).to_be_hidden()
    assert not asks

    add = "adjust_stock(offer=sales.get().offers.get(), units=1, reason='Found')"
    as_staff(shop, sale, f"from shop.inventory.moving import adjust_stock; {add}")
    expect(page.get_by_text("It is your turn")).to_be_visible()


def test_a_page_in_the_draw_learns_its_place_from_the_cache_and_follows_the_sale_to_its_end(shop, browser):
    sale = shop.demo_sale(stock=5, buyers=3, queue_rate=0.001, starts_in=3600)
    pages = [visit(browser, shop, sale, token, "queue/") for token in sale.tokens]
    for page in pages:
        page.get_by_role("button", name="Join the queue").dblclick()
        expect(page.get_by_text("You are in the draw")).to_be_visible()
    asks = [asks_of(page) for page in pages]
    assert requests.get(pages[0].url).headers["X-Cache"]

    change(shop, sale, "starts_at=now() + timedelta(days=3, hours=1)")
    expect(pages[0].locator("[data-unit=days]")).to_have_text("03")
    change(shop, sale, "starts_at=now()")
    for page in pages:
        expect(page.get_by_text(re.compile(r"number \d of 2|It is your turn"))).to_be_visible()
    # The one whose turn it is goes on to the buy form, so it may have any title.
    asks_by_title = {page.title().split(" · ")[0]: len(asked) for page, asked in zip(pages, asks, strict=True)}
    assert asks_by_title.pop("Number 1") == asks_by_title.pop("Number 2") == 0
    expect(next(page for page in pages if "Number" not in page.title()).get_by_text("It is your turn")).to_be_visible()

    change(shop, sale, "ends_at=now()")
    for page in pages:
        expect(page.get_by_text("This sale has ended")).to_be_visible()
        expect(page.get_by_text("It is your turn")).to_be_hidden()


def test_the_buy_form_follows_the_stock_the_sale_and_the_turn(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=2)
    page = visit(browser, shop, sale, sale.tokens[0])
    button = page.get_by_role("button", name="Buy now")
    order = shop.order(sale, sale.tokens[1]).json()
    expect(button).to_be_disabled()
    expect(page.locator("[data-sku]")).to_contain_text("All held")
    shop.call("POST", f"/orders/{order['id']}/cancel", sale.tokens[1])
    expect(button).to_be_enabled()

    change(shop, sale, "queue_rate=1, turn_seconds=4")
    button.click()
    page.get_by_role("button", name="Join the queue").click()
    expect(page.get_by_text("It is your turn")).to_be_visible()
    expect(page.get_by_text("Your turn is over")).to_be_visible()


@pytest.mark.parametrize(
    "lost", [("web-1", "web-2"), *(pytest.param((name,), marks=pytest.mark.long) for name in ("postgres", "redis"))]
)
def test_pages_say_when_the_shop_cannot_be_reached_and_nothing_is_lost(shop, browser, lost):
    sale = shop.demo_sale(stock=1, buyers=3, queue_rate=10, turn=12)
    ahead, waiting, newcomer = (visit(browser, shop, sale, token, "queue/") for token in sale.tokens)
    window = visit(browser, shop, sale, sale.tokens[2], "")
    staff = control_room(browser, shop, shop.demo_sale(stock=1))
    for page, text in [(ahead, "It is your turn"), (waiting, "You are number 1")]:
        page.get_by_role("button", name="Join the queue").click()
        expect(page.get_by_text(text)).to_be_visible()

    turn_would_end = time.monotonic() + 12
    shop.stop(*lost)
    try:
        expect(waiting.get_by_text("Your place is kept")).to_be_visible()
        expect(window.locator(".opening .tag")).to_have_text("The shop cannot be reached")
        expect(ahead.get_by_text("its time stands still")).to_be_visible()
        newcomer.get_by_role("button", name="Join the queue").click()
        expect(newcomer.get_by_text("You have not joined yet")).to_be_visible()
        staff.get_by_role("button", name="Pause").click()
        expect(staff.get_by_text("The shop has not answered “Pause”")).to_be_visible()
        waiting.reload()
        expect(waiting.get_by_text(re.compile("Your place is kept|we are trying again"))).to_be_visible()
        expect(waiting.get_by_role("button", name="Join the queue")).to_be_hidden()
        waiting.wait_for_timeout(max(0, turn_would_end - time.monotonic()) * 1000)
    finally:
        shop.start(*lost)
    expect(waiting.get_by_text("You are number 1")).to_be_visible()
    ahead.get_by_role("button", name="Buy now").click()
    expect(ahead.get_by_text("held for you")).to_be_visible()
    expect(newcomer.get_by_text("You are number 2")).to_be_visible()
    expect(window.locator(".opening .tag")).to_have_text("Open now")
    expect(staff.locator("#status")).to_contain_text("Paused")
    expect(staff.locator("#unsent")).to_be_hidden()


@pytest.mark.long
def test_a_stranger_presses_join_turns_back_signs_up_and_has_the_place_in_every_tab(shop, browser):
    sale, email = shop.demo_sale(stock=1, queue_rate=1, starts_in=3600), "stranger-in-line@example.com"
    page = (shopper := Shopper(browser, shop)).page
    other_tab = page.context.new_page()
    for tab in (other_tab, page):
        tab.goto(f"/sales/{sale.sale}/queue/")
    shopper.press("Join the queue")
    page.wait_for_url("**/login/**")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.go_back()
    expect(page.get_by_role("button", name="Join the queue")).to_be_visible()
    shopper.check_page()

    shopper.press("Join the queue")
    page.get_by_label("Email").first.fill(email)
    shopper.press("Mail me a code")
    shopper.type_code(email, "is your code")
    shopper.press("Confirm")
    for tab in (page, other_tab):
        expect(tab.get_by_text("You are in the draw")).to_be_visible()
    assert not shopper.faults


def test_a_page_with_no_storage_offers_what_staff_add_and_outlives_the_waiting_room(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=3, queue_rate=10)
    join(shop, sale, sale.tokens[0])
    page = (shopper := Shopper(browser, shop, sale.tokens[1])).page
    page.add_init_script(BLOCK_STORAGE)
    page.goto(f"/sales/{sale.sale}/queue/")
    shopper.press("Join the queue")
    expect(page.get_by_text("You are number 1")).to_be_visible()
    page.reload()
    expect(page.get_by_text("You are number 1")).to_be_visible()
    onlooker = visit(browser, shop, sale, "signed-out", "queue/")

    add = f"put_up(sales.get(), Product.objects.create(name='Late'), sku='{sale.sale}', price=5, list_price=9, units=1)"
    as_staff(shop, sale, f"from shop.demo.sales import put_up; {add}")
    page.get_by_role("listitem").filter(has_text="Late").get_by_role("link", name="Buy").click()
    expect(page).to_have_title(re.compile("^It is your turn"))

    change(shop, sale, "queue_rate=None")
    expect(onlooker.get_by_text("Choose what to buy").or_(onlooker.get_by_label("Email")).first).to_be_visible()
    expect(page).to_have_title(re.compile("^Your order"))
    expect(page.get_by_text("It is your turn")).to_be_hidden()
    assert not shopper.faults


def test_a_new_page_asks_for_its_place_only_if_fresh_numbers_show_no_rush(shop, browser):
    sale = shop.demo_sale(stock=1, queue_rate=1, starts_in=3600)
    snapshot = shop.call("GET", f"/sales/{sale.sale}").json()

    def open_among(crowd):
        fresh = snapshot | {"queue": snapshot["queue"] | {"crowd": crowd}, "version": 10**18}
        page = browser.new_page()
        page.route_web_socket("**/ws/**", lambda socket: socket.send(json.dumps(fresh)))
        asks = asks_of(page)
        page.goto(f"{shop.url()}/sales/{sale.sale}/queue/")
        return page, asks

    (_, asks_in_a_rush), (quiet, asks) = open_among(5000), open_among(5)
    wait_until(lambda: quiet.wait_for_timeout(100) or asks)  # Playwright hears of requests only while it is called.
    assert (asks, asks_in_a_rush) == (["GET"], [])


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
