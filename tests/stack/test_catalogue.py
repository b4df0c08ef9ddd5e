import requests

from tests.support.forms import form_of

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


def test_an_upload_that_nginx_refuses_gets_a_page_with_the_limits(shop):
    merchant = sign_in(shop.url(), "merchant@example.com")
    refused = merchant.post(shop.url() + IMPORT, files={"file": b" " * 50 * 2**20}, timeout=30)
    assert (refused.status_code, "up to 25 MB" in refused.text) == (413, True)
