"""A merchant's whole journey in Chromium, with the real workers, gateway and mail server."""

import csv
from contextlib import contextmanager

import psycopg
import pytest
import requests
from playwright.sync_api import expect

from deploy.local import postgres
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS

GOODS = "^(access|catalog|entries|sales|inventory|orders|payments|pricing|warehouse|dashboard)_"


@contextmanager
def emptied(shop):
    """The other tests' products, sales and orders are set aside meanwhile."""
    with psycopg.connect(postgres.url(shop.stack), autocommit=True) as database:
        tables = [name for (name,) in database.execute("SELECT tablename FROM pg_tables WHERE tablename ~ %s", [GOODS])]
        move = "CREATE TEMPORARY TABLE aside_{0} AS TABLE {0}; DELETE FROM {0};"
        database.execute("".join(map(move.format, tables)))  # One transaction, at whose end the keys are checked.
        try:
            yield
        finally:
            database.execute("".join(map("INSERT INTO {0} TABLE aside_{0};".format, tables)))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def figure(page, name):
    return page.locator(f"#figures dt:text-is('{name}') + dd")


def follow_the_first_steps(page):
    page.get_by_role("link", name="Add a product").click()
    for field, value in {"name": "Kettle", "variants-0-sku": "KETTLE", "variants-0-list_price": "30"}.items():
        page.fill(f"[name={field}]", value)
    press(page, "Save")
    page.get_by_role("link", name="Home").click()
    page.get_by_role("link", name="Set up a sale").click()
    page.get_by_label("Name").press_sequentially("First kettles")
    page.click("#offers-0 .select2-selection")
    page.get_by_role("option", name="Kettle (KETTLE)").click()
    page.fill("[name=offers-0-price]", "45")
    page.fill("[name=offers-0-units]", "3")
    press(page, "Save")
    expect(page.locator("#offers-0 .field-price .errorlist")).to_contain_text("above the list price")
    page.fill("[name=offers-0-price]", "19.50")
    press(page, "Save")
    expect(figure(page, "Available")).to_have_text("3")
    press(page, "Publish now")
    expect(page.locator("#status")).to_contain_text("Open")


@pytest.mark.long
def test_a_merchant_goes_from_an_empty_shop_to_a_refund(shop, browser):
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))  # As of the CSP.
    page.on("pageerror", complaints.append)
    page.goto(f"{shop.url()}/admin/")
    page.get_by_label("Email").fill("merchant@example.com")
    page.get_by_label("Password").first.fill("doorbuster")
    press(page, "Log in")
    page.get_by_role("heading", name="Your shop").wait_for()
    [token] = shop.demo_sale(stock=0, buyers=1).tokens
    with emptied(shop):
        page.reload()
        follow_the_first_steps(page)

    def order():
        body, key = {"lines": [{"sku": "KETTLE", "quantity": 1}]}, {"Idempotency-Key": "first-kettle"}
        return shop.call("POST", "/sales/first-kettles/orders", token, json=body, headers=key).json()

    press(page, "Pause")
    expect(page.locator("#status")).to_contain_text("Paused")
    assert order()["code"] == "not_open"
    press(page, "Resume")
    expect(page.locator("#status")).to_contain_text("Open")

    page.get_by_label("Reason").fill("Two more in the back")  # The updates that follow must leave it alone.
    bought = f"/orders/{order()['id']}"
    gateway = shop.call("POST", f"{bought}/payments", token, json={"address": ADDRESS}).json()["url"]
    assert requests.post(gateway, {"outcome": "paid", "webhook": "once"}, allow_redirects=False).ok
    expect(figure(page, "Revenue")).to_have_text("$19.50")
    expect(figure(page, "Sold")).to_have_text("1")
    expect(page.get_by_role("img", name="The tallest bar is 1")).to_be_visible()
    page.get_by_label("Units").fill("2")
    press(page, "Change the stock")
    expect(figure(page, "Available")).to_have_text("4")
    room = page.url

    page.get_by_role("link", name="Its orders").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export these as CSV").click()
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["Status"], row["Total"], row["Name"]) == ("paid", "19.50", ADDRESS["name"])
    page.get_by_role("link", name=row["Order"][1:]).click()
    press(page, "Mark as fulfilled")
    expect(page.locator("h1")).to_contain_text("Fulfilled")
    press(page, "Refund…")
    page.get_by_label("Put the units back on sale").check()
    press(page, "Refund")
    expect(page.get_by_text("Refunded and restocked merchant@example.com")).to_be_visible()

    page.goto(room)
    press(page, "End…")
    press(page, "End the sale")
    expect(page.locator("#status")).to_contain_text("Ended")
    press(page, "Run the audit")
    expect(page.locator("#audit")).to_contain_text("added up", timeout=90_000)
    expect(figure(page, "Revenue")).to_have_text("$0.00")
    expect(figure(page, "Available")).to_have_text("5")
    wait_until(lambda: shop.call("GET", bought, token).json()["payment_status"] == "refunded")
    assert complaints == []
