"""The order's page in a real browser, where the fields and the total follow what is typed."""

import pytest
from playwright.sync_api import expect

from tests.support.shopper import Shopper


@pytest.mark.parametrize("javascript", [True, False])
def test_a_buyer_sees_shipping_tax_and_a_discount_and_pays_that_total(shop, browser, javascript):
    sale = shop.demo_sale(stock=1, buyers=1, price="20.00", shipping="AU:15.00", tax="AU:10", discount="TEN:10:1")
    page = (shopper := Shopper(browser, shop, sale.tokens[0], java_script_enabled=javascript)).page
    page.goto(f"/sales/{sale.sale}/buy/?sku={sale.skus[0]}")
    expect(page.locator(".total")).to_have_text("Subtotal $20.00", use_inner_text=True)
    shopper.press("Buy now")
    sums = page.locator("#sums")
    expect(sums).to_contain_text("By your address")

    page.select_option("[name=country]", "GB")
    page.get_by_label("Discount code").fill("wrong")
    shopper.press("Apply")
    expect(page.get_by_text("There is no such code")).to_be_visible()
    expect(page.locator("[name=region]")).to_be_hidden()
    page.select_option("[name=country]", "AU")
    page.get_by_label("Discount code").fill(" t e n")
    shopper.press("Apply")
    expect(sums.locator("dd")).to_have_text(["$15.00", "-$2.00", "$33.00", "$3.00"])
    for label, text in {
        "Full name": "Ann",
        "City": "Sydney",
        "State": "new south wales",
        "Postal code": "2000",
    }.items():
        page.get_by_label(label).fill(text)
    page.fill("[name=line1]", "1 George Street")
    if javascript:
        shopper.check_page()
    page.press("[name=line1]", "Enter")
    expect(page.get_by_text("$33.00").first).to_be_visible()
    page.click("button[value=paid]")

    page.get_by_role("link", name="Change the address").click()
    page.fill("[name=line1]", "3 George Street")
    if javascript:
        shopper.check_page()
    shopper.press("Save the address")
    expect(page.get_by_text("Ann, 3 George Street, Sydney NSW 2000, Australia")).to_be_visible()
    shop.assert_clean_audit(sale)
