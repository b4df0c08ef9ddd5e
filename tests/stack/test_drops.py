"""Drafts, access codes and changes to a running sale, in a real browser at a phone's width."""

import json

import requests
from playwright.sync_api import expect

from tests.support.shopper import Shopper
from tests.support.sockets import handshake_status

PHONE = {"viewport": {"width": 390, "height": 800}}


def merchant_at(shop, browser, slug):
    """In the sale's control room."""
    merchant = Shopper(browser, shop, **PHONE)
    merchant.page.goto(f"/admin/sales/sale/?q={slug}")
    merchant.page.get_by_label("Email").fill("merchant@example.com")
    merchant.page.get_by_label("Password").first.fill("doorbuster")
    merchant.press("Log in")
    merchant.page.get_by_role("link", name=f"Demo sale {slug}").click()
    return merchant


def test_a_draft_is_previewed_and_published_and_a_link_brings_its_code_through_sign_in(shop, browser):
    made = shop.manage("demo_sale", "--slug=hush", "--stock=7", "--buyers=1", "--draft", "--access-codes=1")
    [code] = json.loads(made.stdout)["codes"]
    merchant = merchant_at(shop, browser, "hush")
    staff = merchant.page
    staff.goto("/sales/hush/")
    expect(staff.locator(".stock")).to_have_text("7 left")
    merchant.press("Buy now")
    expect(staff.get_by_text("preview of a draft")).to_be_visible()
    for path in ("/sales/hush/", "/sales/hush/preview/", "/sales/hush/queue/", "/api/v1/sales/hush"):
        assert requests.get(shop.url() + path).status_code == 404  # Just after staff saw it, so NGINX kept nothing.
    assert handshake_status(f"{shop.url()}/ws/sales/hush") == 404
    staff.get_by_role("link", name="Publish it").click()
    merchant.press("Publish now")
    expect(staff.locator("#status")).to_contain_text("Open")

    shopper = Shopper(browser, shop, **PHONE)
    page = shopper.page
    page.goto(f"/sales/hush/access/?code={code}")
    page.fill("[name=login]", "hush-1@example.com")
    page.fill("[name=password]", "doorbuster")
    page.press("[name=password]", "Enter")
    expect(page.get_by_label("Access code")).to_have_value(code)
    shopper.check_page()
    shopper.tap_twice("Use this code")
    page.get_by_role("link", name="Go to the sale").click()
    shopper.press("Buy now")
    page.click("#buy button.large")
    page.wait_for_url("**/orders/*/")
    assert not merchant.faults + shopper.faults


def test_a_worldwide_sale_is_narrowed_under_a_hold_once_staff_confirm(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=1)
    assert shop.order(sale, sale.tokens[0]).ok
    staff = merchant_at(shop, browser, sale.sale).page
    staff.get_by_role("link", name="Edit", exact=True).click()
    staff.get_by_text("Countries and phone").click()
    staff.select_option("#id_ships_to_from", "US")
    staff.click("#id_ships_to_add")
    staff.get_by_role("button", name="Save", exact=True).click()
    staff.get_by_label("Take these countries out anyway").check()
    staff.wait_for_load_state()
    staff.get_by_role("button", name="Save", exact=True).click()
    expect(staff.locator("#journal")).to_contain_text("from none to US")


def test_an_open_page_follows_a_new_address_price_and_hidden_counts(shop, browser):
    sale = shop.demo_sale(stock=7, buyers=1)
    shopper, merchant = Shopper(browser, shop, sale.tokens[0], **PHONE), merchant_at(shop, browser, sale.sale)
    page, staff = shopper.page, merchant.page
    page.goto(f"/sales/{sale.sale}/")
    expect(page.locator("#changed")).to_be_hidden()
    staff.get_by_role("link", name="Edit", exact=True).click()

    rate, draw = staff.get_by_label("Admission rate"), staff.get_by_label("Draw (")
    for kind, shown in (("queue", [True, False]), ("raffle", [False, True]), ("plain", [False, False])):
        staff.get_by_label("Kind").select_option(kind)
        assert [rate.is_visible(), draw.is_visible()] == shown
        if kind == "queue":
            rate.fill("5")  # A change of mind follows.
    staff.get_by_label("Web address").fill(f"{sale.sale}-2")
    staff.fill("[name=offers-0-price]", "45")
    staff.get_by_text("Waiting list, access codes and privacy").click()
    staff.get_by_label("Hide unit counts").check()
    staff.get_by_role("button", name="Save", exact=True).click()

    expect(page.locator(".price strong")).to_have_text("$45.00")
    expect(page.locator(".price .off")).to_have_text("\N{MINUS SIGN}9%")
    expect(page.locator(".stock")).to_have_text("In stock")
    expect(page.locator("progress")).to_be_hidden()
    shopper.press("Buy now")
    page.click("#buy button.large")
    page.wait_for_url("**/orders/*/")
    page.goto(f"/sales/{sale.sale}/")
    assert page.url.endswith("-2/")
    assert not merchant.faults + shopper.faults
