import json
import re
from datetime import timedelta
from http.cookies import SimpleCookie

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from shop.access.inviting import invite
from shop.accounts.erasing import export_customer
from shop.api.live import Sales
from shop.catalog.models import Product, Variant
from shop.demo.people import sign_in
from shop.infra.redis import state_redis
from shop.sales.models import Sale
from shop.snapshots import store
from tests.dashboard.staff import signed_in_as
from tests.support.api import Shopper
from tests.support.forms import form_of
from tests.support.routes import routes_in
from tests.support.selling import buy, make_buyer, make_sale

from .editing import edit, page_of, typed

SECRET, SKU = "Zanzibar", "QUOKKA"
DRAFT, NO_SALE = "the-draft", "no-such-1"  # Of one length, as then are their pages.
BODY = {"sku": SKU, "code": "SESAME", "lines": [{"sku": SKU, "quantity": 1}], "key": "k", "quantity": 1}
DAY = timedelta(days=1)


def make_draft(**terms):
    sale = make_sale(DRAFT, stock={SKU: 5}, **{"published_at": None, "description": SECRET, **terms})
    Sale.objects.update(name=SECRET)
    return sale


def walk(sale, token):
    """What each route answers, by method and pattern: for the sale, and for an address that no sale has."""
    answers, cookies = {}, {"basket": f"{sale.offers.get().pk}x1", settings.SESSION_COOKIE_NAME: token}
    client = Client(headers={"Idempotency-Key": "k", **({"X-Session-Token": token} if token else {})})

    def ask(method, address, slug):
        client.cookies = SimpleCookie(cookies)
        options = {"content_type": "application/json"} if address.startswith("/api/") else {}
        reply = client.post(address, BODY, **options) if method == "post" else client.get(address)
        headers = {name: value for name, value in reply.items() if name not in {"X-Request-ID", "Expires"}}
        return f"{reply.status_code} {headers} {reply.getvalue().decode()}".replace(slug, "SLUG")

    for route in routes_in(get_resolver().url_patterns):
        if not re.search(r"[()\\]", pattern := route.pattern.removesuffix("$")):
            is_the_sales = bool(re.search(r"sales/<(slug:)?slug>", pattern))
            for method in ("get", "post") if is_the_sales else ("get",):
                answers[method, pattern] = [
                    ask(method, "/" + re.sub(r"<.*?>", str(sale.pk), re.sub(r"<(slug:)?slug>", slug, pattern)), slug)
                    for slug in ([DRAFT, NO_SALE] if is_the_sales else [DRAFT])
                ]
    return answers


def leaks(answers):
    return {pattern for (_, pattern), texts in answers.items() if re.search(f"{SECRET}|{SKU}", texts[0])}


@pytest.mark.parametrize(
    ("terms", "is_signed_in"),
    [({"queue_rate": 1}, False), ({"draws_at": timezone.now() + 2 * DAY, "published_at": timezone.now() + DAY}, True)],
)
def test_no_route_tells_a_draft_from_a_sale_that_does_not_exist(terms, is_signed_in):
    sale, customer = make_draft(needs_code=True, shared_code="SESAME", has_waitlist=True, **terms), make_buyer()
    invite(sale, [customer.email])
    token = sign_in([customer])[0] if is_signed_in else ""

    answers = walk(sale, token)
    assert leaks(answers) == set()
    pairs = {route: texts for route, texts in answers.items() if len(texts) == 2}
    assert len(pairs) > 30
    assert [route for route, (draft, nothing) in pairs.items() if draft != nothing] == []
    assert pairs["get", "sales/<slug:slug>/"][0].startswith("404")
    assert Sales().read(f"sales/{DRAFT}") is None
    assert SECRET not in json.dumps(export_customer(customer), default=str)
    assert state_redis().hget(f"sale:{{{DRAFT}}}:snapshot", "sale") == b""

    if is_signed_in:  # The control.
        Sale.objects.update(published_at=timezone.now())
        store.expire(DRAFT)
        assert leaks(walk(sale, token)) >= {"", "basket/", "sales/<slug:slug>/", "api/v1/sales/<slug>"}


def test_a_sale_made_in_the_admin_is_a_draft_until_it_is_published(manager, client):
    variant = Variant.objects.create(product=Product.objects.create(name="Kettle"), sku="A", list_price=3000)
    offer = {"offers-0-variant": variant.pk, "offers-0-price": "12.50", "offers-0-units": "3"}
    form = form_of(manager.get("/admin/sales/sale/add/")) | offer | {"name": "Nửa đêm", "kind": "plain"}
    room = manager.post("/admin/sales/sale/add/", form, follow=True).text
    sale = Sale.objects.get(slug="nua-dem")
    assert ("This sale is a draft" in room, client.get("/sales/nua-dem/").status_code) == (True, 404)

    preview = manager.get("/sales/nua-dem/", follow=True)
    assert all(words in preview.text for words in ("preview of a draft", "Kettle", "$12.50", "3 left"))
    assert "no-store" in preview["Cache-Control"]
    assert "X-Accel-Expires" not in preview
    assert signed_in_as().get("/sales/nua-dem/preview/").status_code == 404  # Staff with no role.

    for _tap in range(2):
        manager.post(page_of(sale, "publishing"), {"step": "now"})
    assert sale.journal.filter(text="Published the sale.").count() == 1
    assert Shopper().order(sale="nua-dem").status_code == 201


def test_the_clock_publishes_a_sale_at_its_set_time(manager, client, monkeypatch):
    sale, now = make_draft(ends_at=timezone.now() + 3 * DAY), timezone.now()
    for at, words in (("", "still to come"), (typed(now - DAY), "still to come"), (typed(now + 4 * DAY), "have ended")):
        assert words in manager.post(page_of(sale, "publishing"), {"step": "later", "at": at}).text
    manager.post(page_of(sale, "publishing"), {"step": "later", "at": typed(now + DAY)})
    assert client.get(f"/sales/{DRAFT}/").status_code == 404

    monkeypatch.setattr(timezone, "now", lambda: now + DAY)
    state_redis().delete(f"sale:{{{DRAFT}}}:turn")  # The snapshot's second has passed.
    assert (client.get(f"/sales/{DRAFT}/").status_code, SECRET in client.get("/").text) == (200, True)


def test_a_sale_can_be_taken_back_only_until_someone_orders(manager, client):
    sale = make_sale(stock=1)
    assert client.get("/api/v1/sales/drop").status_code == 200
    manager.post(page_of(sale, "publishing"), {"step": "draft"})
    assert client.get("/api/v1/sales/drop").status_code == 404
    manager.post(page_of(sale, "publishing"), {"step": "now"})
    buy(make_buyer())
    assert "stays published" in manager.post(page_of(sale, "publishing"), {"step": "draft"}).text
    assert Sale.objects.get().is_published


def test_a_sale_that_an_older_node_makes_is_published_and_so_is_its_snapshot(client):
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO sales_sale (name, slug, description, starts_at, paused, hold_seconds, shipping_fee, ships_to,"
            " turn_seconds, asks_challenge) VALUES ('Old', 'old', '', now(), false, 600, 0, '{}', 120, false)"
        )
    assert client.get("/sales/old/").status_code == 200
    terms = json.loads(state_redis().hget("sale:{old}:snapshot", "sale"))
    older = {name: terms[name] for name in list(terms)[: list(terms).index("currency")]}
    state_redis().hset("sale:{old}:snapshot", "sale", json.dumps(older))
    assert client.get("/api/v1/sales/old").json()["needs_code"] is False


def test_an_unlisted_sale_sells_and_is_not_on_the_home_page(manager, client):
    sale = make_sale(stock=1)
    assert "/sales/drop/" in client.get("/").text
    edit(manager, sale, unlisted="on")
    assert "/sales/drop/" not in client.get("/").text
    assert "noindex" in client.get("/sales/drop/").text
    assert Shopper().order().status_code == 201


@pytest.mark.parametrize("hides", [True, False])
def test_hidden_counts_are_on_no_page_socket_or_refusal(hides, client):
    sale, shopper = make_sale(stock=877, limit=None, hides_counts=hides), Shopper()
    buy(make_buyer(), 400)
    client.force_login(shopper.user)
    client.cookies["basket"] = f"{sale.offers.get().pk}x999"
    pages = ("/sales/drop/", "/sales/drop/queue/", "/sales/drop/buy/?sku=A&key=k", "/basket/", "/api/v1/sales/drop")
    texts = {address: client.get(address).text for address in pages}
    texts["socket"] = str(Sales().read("sales/drop").content)
    for quantity in (500, 900):  # The rest are held, and there never were that many.
        texts[quantity] = shopper.order({"lines": [{"sku": "A", "quantity": quantity}]}).text
    telling = {where for where, text in texts.items() if re.search(r"(?<![\w.])(477|877)\b", text)}
    assert telling == (set() if hides else set(texts))
    assert ("In stock</p>" in texts["/sales/drop/"]) is hides
