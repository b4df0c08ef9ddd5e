"""total.js on the real page, in currencies whose decimals a browser has its own idea of."""

from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.utils import translation

from shop.catalog.money import format_money
from shop.sales.models import Offer
from tests.support.browser import browser  # noqa: F401
from tests.support.selling import make_buyer, make_sale

SHOP = "http://localhost/"


@pytest.fixture(params=["RSD en", "KWD vi", "JPY en"])
def form(request, transactional_db, settings, client):
    """The page for one unit, and what the server would write for one and for 999."""
    settings.CURRENCY, language = request.param.split()
    make_sale(stock=1, limit=None, shipping_fee=47)
    Offer.objects.update(price=44800)
    client.force_login(make_buyer())
    page = client.get("/sales/drop/buy/?sku=A&key=k", headers={"Accept-Language": language}).text
    with translation.override(language):
        return page, format_money(44847), format_money(999 * 44800 + 47)


def test_the_browser_writes_the_total_as_the_server_does(form, browser):  # noqa: F811
    html, for_one, for_many = form
    assert f"<dd>{for_one}</dd>" in html

    def answer(route):
        path = urlsplit(route.request.url).path
        file = path.startswith("/static/") and finders.find(path.removeprefix("/static/"))
        route.fulfill(path=file) if file else route.fulfill(body=html, content_type="text/html")

    page = browser.new_page()
    page.route("**/*", answer)
    page.goto(SHOP)
    for quantity, expected in (("999", for_many), ("1", for_one)):
        page.fill("[name=quantity]", quantity)
        assert page.text_content(".total dd") == expected
    page.fill("[name=quantity]", "1.5")
    assert page.is_hidden(".total")
