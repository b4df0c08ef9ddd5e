import requests
from playwright.sync_api import expect

from tests.support.forms import form_of
from tests.support.shopper import Shopper

from .test_two_nodes import sign_in

IMPORT = "/admin/catalog/product/import/"


def test_a_file_previewed_on_one_node_is_confirmed_on_the_other(shop):
    merchant = sign_in(shop.url("web-1"), "merchant@example.com")
    form = form_of(merchant.get(shop.url("web-1") + IMPORT))
    preview = merchant.post(shop.url("web-1") + IMPORT, form, files={"file": "sku;name;price\n0042;Áo;12,50\n"})
    elsewhere = preview.url.replace(shop.url("web-1"), shop.url("web-2"))
    assert "/login/" in requests.get(elsewhere, allow_redirects=False).headers["Location"]
    assert "1 added" in merchant.post(elsewhere, form_of(preview)).text
    assert "0042,Áo,,,12.50" in merchant.get(f"{shop.url()}/admin/catalog/product/export/").text


def test_the_preview_asks_which_column_is_the_price(shop, browser):
    merchant = Shopper(browser, shop, sign_in(shop.url(), "merchant@example.com").cookies["sessionid"])
    page = merchant.page
    page.goto(IMPORT)
    content = "Reference #;Name *;Price tax excluded;Unit price;Image URLs\nTEA-G;Green tea;6.00;24.00;tea.jpg\n"
    page.set_input_files("[name=file]", {"name": "tea.csv", "mimeType": "text/csv", "buffer": content.encode()})
    merchant.press("Preview")
    expect(page.get_by_text("Which column is the price: “Price tax excluded” or “Unit price”?")).to_be_visible()

    page.get_by_label("Price").select_option(label="4. Unit price")
    merchant.press("Preview again")
    expect(page.get_by_role("row", name="TEA-G")).to_contain_text("$24.00")
    page.get_by_text("Which column is which").click()
    page.get_by_label("Price").select_option(label="3. Price tax excluded")
    merchant.tap_twice("Preview again")
    expect(page.get_by_role("row", name="TEA-G")).to_contain_text("$6.00")
    expect(page.get_by_text("1 picture was left out")).to_be_visible()
    merchant.press("Confirm import")
    expect(page.get_by_text("Imported tea.csv: 1 added")).to_be_visible()
    assert "TEA-G,Green tea,,,6.00" in page.request.get("/admin/catalog/product/export/").text()
    assert merchant.faults == []


def test_an_upload_that_nginx_refuses_gets_a_page_with_the_limits(shop):
    merchant = sign_in(shop.url(), "merchant@example.com")
    refused = merchant.post(shop.url() + IMPORT, files={"file": b" " * 50 * 2**20}, timeout=30)
    assert (refused.status_code, "up to 25 MB" in refused.text) == (413, True)
