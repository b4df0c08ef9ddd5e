"""The capacity planner and the API's docs, in a browser."""

import json

from playwright.sync_api import expect

from tests.support.shopper import Shopper

from .test_two_nodes import sign_in


def test_the_planner_answers_for_the_box_last_typed_in_and_not_for_an_empty_one(shop, browser):
    page = Shopper(browser, shop, sign_in(shop.url(), "merchant@example.com").cookies["sessionid"]).page
    page.goto("/admin/capacity/")
    busy = page.locator("#under-load").get_by_role("row", name="Busy").get_by_role("cell").first
    for box, typed, other, shown in [("rate", "30", "utilisation", "30%"), ("utilisation", "80", "rate", "80%")]:
        page.fill(f"[name={box}]", typed)
        expect(busy).to_have_text(shown)
        expect(page.locator(f"[name={other}]")).to_have_value("")
    page.fill("[name=rate]", "30")
    page.get_by_role("slider", name="Busy").fill("100")
    expect(busy).to_have_text("60%")

    page.fill("[name=shoppers]", "")
    expect(page.locator("#for-crowd")).to_contain_text("Shoppers: This field is required.")
    expect(page.locator("#for-crowd table")).to_have_count(0)


def test_an_order_can_be_placed_from_the_api_docs_after_signing_in_as_they_advise(shop, browser):
    sale = shop.demo_sale(stock=1)
    page = (shopper := Shopper(browser, shop)).page
    page.goto("/api/v1/docs")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="the shop's own page").click()
    form = opened.value.locator("form:has([name=password])")
    form.locator("[name=login]").fill("shopper@example.com")
    form.locator("[name=password]").fill("doorbuster")
    with opened.value.expect_event("load"):
        form.locator("[name=password]").press("Enter")

    page.get_by_text("/api/v1/sales/{slug}/orders").click()
    shopper.press("Try it out")
    page.get_by_placeholder("slug").fill(sale.sale)
    page.get_by_placeholder("Idempotency-Key").fill("from-the-docs")
    example = (body := page.locator("textarea")).input_value()
    assert json.loads(example) == {"lines": [{"sku": "CONSOLE", "quantity": 1}]}
    body.fill(example.replace("CONSOLE", sale.skus[0]))
    with page.expect_response("**/orders") as answer:
        shopper.press("Execute")
    assert (answer.value.status, shopper.faults) == (201, []), answer.value.text()
