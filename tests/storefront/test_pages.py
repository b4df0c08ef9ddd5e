"""What holds for every page: errors, the policy, the brand, and the number of queries."""

import re
import subprocess
import sys

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from redis import RedisError

from shop.catalog.models import Product, ProductImage
from shop.infra.brand import DARK_CARD, WHITE, Brand, contrast
from shop.infra.refusals import RateLimited
from shop.infra.sessions import SessionStore
from shop.sales.models import Offer
from shop.snapshots.reading import current_availability
from shop.storefront import basket_pages, sales
from tests.support.selling import buy, make_buyer, make_sale


@pytest.fixture
def in_an_outage(monkeypatch):
    """Sessions fail, and pytest-django refuses every query."""

    def fail(self):
        raise RedisError

    monkeypatch.setattr(SessionStore, "load", fail)
    client = Client(raise_request_exception=False, enforce_csrf_checks=True)
    client.cookies["sessionid"] = "s" * 32
    return client


@pytest.mark.parametrize(
    ("error", "status", "words", "retry_after"),
    [
        (OperationalError(), 503, "cannot answer just now", "2"),
        (RateLimited(180), 429, "Try again in 3 minutes", "180"),
        (ZeroDivisionError("secret"), 500, "went wrong on our side", None),
    ],
)
def test_an_error_page_needs_no_server(in_an_outage, monkeypatch, error, status, words, retry_after):
    def fail(request):
        raise error

    monkeypatch.setattr(basket_pages, "read_basket", fail)
    response = in_an_outage.get("/basket/")
    assert (response.status_code, response.get("Retry-After")) == (status, retry_after)
    assert (words in response.text, "See the sales" in response.text, "secret" in response.text) == (True, True, False)


def test_a_missing_page_a_stale_form_and_a_lost_session_each_say_what_to_do(in_an_outage):
    responses = [in_an_outage.get("/nothing"), in_an_outage.post("/basket/"), in_an_outage.get("/orders/")]
    assert [each.status_code for each in responses] == [404, 403, 503]
    for response, advice in zip(responses, ("See the sales", "reload the page", "Try again"), strict=True):
        assert advice in response.text
        assert "default-src 'self'" in response["Content-Security-Policy"]


@pytest.mark.django_db
def test_the_admin_has_the_policy_and_json_does_not_pay_for_it(client):
    assert "unsafe" not in client.get("/admin/login/")["Content-Security-Policy"]
    assert "Content-Security-Policy" not in client.get("/api/v1/orders")


def test_the_name_logo_and_colours_come_from_settings(client, settings):
    settings.SHOP_NAME, settings.SHOP_LOGO, settings.SHOP_COLOUR = "Tea <&> Co", "tea.png", "#ffee00"
    page = client.get("/basket/").text
    assert ("Tea &lt;&amp;&gt; Co" in page, 'src="/static/tea.png"' in page, "Doorbuster" in page) == (
        True,
        True,
        False,
    )
    assert "--brand: #ffee00;\n  --on-brand: #000000;" in client.get("/brand/colours.css").text


@pytest.mark.parametrize("colour", ["#ffffff", "#000000", "#ffee00", "#0000ff", "#777777"])
def test_text_is_readable_whatever_the_brands_colour(colour):
    brand = Brand("Shop", colour, colour)
    pairs = [(brand.on_colour, colour), (brand.text_on_light, WHITE), (brand.text_on_dark, DARK_CARD)]
    assert min(contrast(*pair) for pair in pairs) >= 4.5
    assert contrast("#767676", WHITE) == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize(("name", "value"), [("SHOP_COLOUR", "red; }"), ("SHOP_LOGO", "missing.svg")])
def test_a_bad_brand_setting_stops_the_start_and_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    result = subprocess.run([sys.executable, "-c", "import config.settings"], capture_output=True, text=True)
    assert result.stderr.startswith(f"{name} is {value!r}. It must be")


@pytest.mark.django_db(transaction=True)
def test_no_pages_queries_grow_with_its_rows(client, monkeypatch):
    monkeypatch.setattr("shop.pricing.notices.FRESH_SECONDS", -1)  # Or reading the rates would be a matter of time.
    client.force_login(buyer := make_buyer())

    def counts(slug, rows):
        skus = dict.fromkeys((f"{slug}-{number}" for number in range(rows)), 9)
        make_sale(slug, stock=skus, limit=9)
        for number in range(rows):
            make_sale(f"{slug}-{number}", stock={f"own-{slug}-{number}": 1})
            order = buy(buyer, dict.fromkeys(skus, 1), sale=slug)
        for product in Product.objects.filter(images=None):
            ProductImage.objects.create(product=product, file=f"products/{product.id}.png", width=4, height=3)
        client.cookies["basket"] = ".".join(f"{offer.id}x1" for offer in Offer.objects.all())
        availability = current_availability(slug)  # Rebuilding it is a matter of time, not of rows.
        monkeypatch.setattr(sales, "current_availability", lambda slug: availability)
        for path in ("/", f"/sales/{slug}/", "/basket/", "/orders/", order.get_absolute_url()):
            with CaptureQueriesContext(connection) as queries:
                assert len(re.findall('<img src="/media/', client.get(path).text)) >= rows
            yield len(queries)

    assert list(counts("few", 1)) == list(counts("many", 5))
