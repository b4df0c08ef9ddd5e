from copy import deepcopy
from dataclasses import replace

import pytest
from django import forms
from django.core.cache.backends.locmem import LocMemCache
from django.test import Client
from django.utils import timezone

from loadtests.details import ADDRESS
from shop.accounts.models import User
from shop.catalog.models import Product
from shop.demo.sales import put_up
from shop.infra import recent
from shop.orders.models import Order
from shop.orders.steps import cancel_order
from shop.sales.models import Offer, Sale
from shop.snapshots import store
from shop.storefront.basket import MOST_LINES
from shop.storefront.buy_form import BuyForm
from tests.support.forms import form_of
from tests.support.selling import buy, make_sale, stock_of

pytestmark = pytest.mark.django_db(transaction=True)


def add(client, *skus, sale="drop"):
    return [client.post(f"/sales/{sale}/basket/", {"sku": sku}, follow=True) for sku in skus][-1]


def contents(client):
    parcels = client.get("/basket/").context["parcels"]
    return {line.offer.variant.sku: line.units for parcel in parcels for line in parcel.lines}


def offer_id(sku):
    return Offer.objects.get(variant__sku=sku).id


def check_out(client, **changes):
    address = client.post("/basket/", {"check_out": "drop", **changes}, follow=True).redirect_chain[-1][0]
    return client.post(address, form_of(client.get(address)))


def test_one_sale_of_a_basket_becomes_one_order_and_the_rest_stays(signed_in):
    make_sale(stock={"A": 5, "B&=": 5}, limit=3, shipping_fee=250)
    make_sale("other", stock={"C": 5})
    add(signed_in, "C", sale="other")
    assert "$32.50" in add(signed_in, "A", "A", "B&=").text
    assert stock_of() == (5, 0, 0)
    check_out(signed_in, **{f"units-{offer_id('B&=')}": 3})
    assert dict(Order.objects.get().lines.values_list("sku", "quantity")) == {"A": 2, "B&=": 3}
    assert contents(signed_in) == {"C": 1}


def filled_in(client, **changes):
    return form_of(client.get("/basket/")) | {"check_out": "drop", **changes}


def test_checking_out_holds_what_was_typed_and_a_second_tap_finds_that_order(signed_in):
    make_sale(stock={"A": 5, "B": 5}, limit=3, shipping_fee=250)
    add(signed_in, "A", "A", "A", "B")
    form = filled_in(signed_in, **{f"units-{offer_id('A')}": 2, f"units-{offer_id('B')}": 0})
    full = signed_in.cookies["basket"].value
    first, after_its_answer = signed_in.post("/basket/", form), signed_in.post("/basket/", form)
    assert contents(signed_in) == {}
    signed_in.cookies["basket"] = full
    before_its_answer = signed_in.post("/basket/", form)
    order = Order.objects.get()
    assert dict(order.lines.values_list("sku", "quantity")) == {"A": 2}
    assert first.url == after_its_answer.url == before_its_answer.url == order.get_absolute_url()


def test_a_reload_after_a_lost_answer_finds_the_order_and_a_new_basket_makes_another(signed_in):
    make_sale(stock=5, limit=5)
    add(signed_in, "A")
    before = deepcopy(signed_in.cookies)
    signed_in.post("/basket/", filled_in(signed_in))
    signed_in.cookies = before
    assert signed_in.post("/basket/", filled_in(signed_in)).url == Order.objects.get().get_absolute_url()
    add(signed_in, "A")
    signed_in.post("/basket/", filled_in(signed_in))
    assert Order.objects.count() == 2


@pytest.mark.parametrize("since", ["changed", "cancelled"])
def test_a_used_key_shows_its_order_once_and_the_basket_can_then_be_ordered(signed_in, since):
    make_sale(stock=5, limit=5)
    add(signed_in, "A")
    before = deepcopy(signed_in.cookies)
    signed_in.post("/basket/", filled_in(signed_in, **{f"units-{offer_id('A')}": 2 if since == "changed" else 1}))
    first = Order.objects.get()
    if since == "cancelled":
        cancel_order(order_id=first.id, customer_id=first.customer_id)
    signed_in.cookies = before
    assert signed_in.post("/basket/", filled_in(signed_in)).url == first.get_absolute_url()
    assert contents(signed_in) == {"A": 1}
    signed_in.post("/basket/", filled_in(signed_in))
    assert (Order.objects.count(), contents(signed_in)) == (2, {})


def test_a_new_price_is_named_and_a_field_of_ones_own_is_asked_for(signed_in, monkeypatch):
    make_sale(stock=5)
    add(signed_in, "A")
    dearer = signed_in.post("/basket/", filled_in(signed_in, **{f"price-{offer_id('A')}": 1}), follow=True)
    assert "has gone up to" in dearer.text
    monkeypatch.setitem(BuyForm.base_fields, "note", forms.CharField())
    assert signed_in.post("/basket/", filled_in(signed_in)).url.startswith("/sales/drop/buy/")
    assert not Order.objects.exists()


IN_THE_WAY = {
    "a new price": lambda client: Offer.objects.update(price=99_999),
    "a new fee": lambda client: Sale.objects.update(shipping_fee=500),
    "a pause": lambda client: Sale.objects.update(paused=True),
    "a queue": lambda client: Sale.objects.update(queue_rate=1),
    "a line added in another tab": lambda client: add(client, "C"),
    "a line removed in another tab": lambda client: client.post("/basket/", {"remove": offer_id("B")}),
    "signed out": lambda client: client.cookies.pop("sessionid"),
}


@pytest.mark.parametrize("what", IN_THE_WAY)
def test_with_anything_in_the_way_nothing_is_held_and_the_buy_form_takes_over(signed_in, what):
    make_sale(stock={"A": 5, "B": 5, "C": 5})
    add(signed_in, "A", "B")
    form = filled_in(signed_in)
    IN_THE_WAY[what](signed_in)
    store.expire("drop")
    onward = signed_in.post("/basket/", form).url
    assert onward.startswith("/sales/drop/buy/?sku=A")
    assert onward.endswith(f"key={form['key']}")
    assert (Order.objects.count(), contents(signed_in)["A"]) == (0, 1)


def test_checking_out_counts_as_an_attempt_to_order(signed_in, settings):
    rule = replace(settings.RATE_LIMIT_RULES["order"].rules[0], count=1)
    settings.RATE_LIMITS = True
    settings.RATE_LIMIT_RULES = {"order": replace(settings.RATE_LIMIT_RULES["order"], rules=[rule])}
    make_sale(stock=0)
    add(signed_in, "A")
    assert [signed_in.post("/basket/", filled_in(signed_in)).status_code for _ in range(2)] == [302, 429]


def test_a_refused_basket_orders_nothing_names_the_line_and_is_kept(signed_in):
    make_sale(stock={"A": 5, "B": 0})
    add(signed_in, "A", "B")
    assert "Product B is sold out" in check_out(signed_in).text
    assert (Order.objects.count(), contents(signed_in)) == (0, {"A": 1, "B": 1})


def test_the_limit_counts_a_products_variants_together(client):
    sale = make_sale(stock=5, limit=2)
    put_up(sale, Product.objects.get(), sku="A2", name="large", price=1, list_price=1, units=5)
    assert "allows 2 of each product" in add(client, "A", "A2", "A2").text
    assert contents(client) == {"A": 1, "A2": 1}


def test_a_full_basket_says_so(client):
    make_sale(stock=(skus := {f"S{number}": 1 for number in range(MOST_LINES + 1)}))
    assert "Your basket is full" in add(client, *skus).text
    assert len(contents(client)) == MOST_LINES


def test_a_line_goes_by_its_button_or_a_zero_and_a_bad_quantity_loses_nothing(client):
    make_sale(stock={"A": 5, "B": 5, "C": 5})
    add(client, "A", "B", "C")
    client.post("/basket/", {"remove": offer_id("A"), f"units-{offer_id('B')}": 0})
    for bad in ("-1", "x", "", "9" * 5000):
        page = client.post("/basket/", {f"units-{offer_id('C')}": bad, "check_out": "drop"}, follow=True)
        assert "must be a whole number" in page.text
    assert contents(client) == {"C": 1}


def test_nonsense_and_withdrawn_offers_fall_out_of_the_cookie(client):
    make_sale(stock=5)
    client.cookies["basket"] = f"x.{'9' * 30}x1.999999x1.{offer_id('A')}x2.1x-1"
    assert contents(client) == {"A": 2}
    assert client.cookies["basket"].value == f"{offer_id('A')}x2"


def test_another_site_cannot_fill_the_basket(client):
    make_sale(stock=5)
    response = client.post("/sales/drop/basket/", {"sku": "A"}, headers={"Sec-Fetch-Site": "cross-site"})
    assert (response.status_code, contents(client)) == (403, {})


@pytest.fixture
def one_second(monkeypatch):
    """All that follows happens within it."""
    second = recent.monotonic()
    monkeypatch.setattr(recent, "monotonic", lambda: second)
    monkeypatch.setattr(LocMemCache, "_has_expired", lambda cache, key: key not in cache._cache)


def test_a_crowd_shares_one_reading_of_a_basket_and_nothing_personal(signed_in, one_second, django_assert_num_queries):
    make_sale(stock=5, limit=1)
    buy(User.objects.get(), {"A": 1})
    first, second = Client(), Client()
    before = form_of(add(first, "A"))
    assert "Over the limit" in add(signed_in, "A").text
    with django_assert_num_queries(0):
        page = add(second, "A")
    assert "Over the limit" not in page.text
    assert "storefront/_parcel_contents.html" not in [template.name for template in page.templates]
    assert "Update quantities" not in second.get("/basket/", headers={"Accept-Language": "vi"}).text
    assert {name for name, value in form_of(page).items() if before[name] != value} == {"key", "csrfmiddlewaretoken"}


def test_your_own_templates_cannot_put_a_user_in_that_copy(signed_in, settings, tmp_path):
    (tmp_path / "storefront").mkdir()
    (tmp_path / "storefront/_preview.html").write_text("For [{{ user }}{{ request.user }}]")
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [tmp_path]}]
    make_sale(stock=5)
    assert "For []" in add(signed_in, "A").text


def test_shared_copies_keep_languages_apart_under_a_frame_of_your_own(signed_in, one_second, settings, tmp_path):
    (tmp_path / "storefront").mkdir()
    (tmp_path / "storefront/base.html").write_text("{% block main %}{% endblock %}")
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [tmp_path]}]
    make_sale(stock=5)
    add(signed_in, "A")
    for path, words in [("/basket/", ["Keep shopping"]), ("/sales/drop/buy/?sku=A", ["Packing", "to pay"])]:
        english, other = (signed_in.get(path, follow=True, headers={"Accept-Language": code}) for code in ("en", "vi"))
        assert [(each in english.text, each in other.text) for each in words] == [(True, False)] * len(words)


def test_a_crowd_shares_the_blank_address_form_and_no_address(signed_in, one_second):
    make_sale(stock=5, limit=3, ships_to=["US", "VN"])
    orders = [buy(User.objects.get()).get_absolute_url() for _ in range(2)]
    first, second = (signed_in.get(order).context["form"] for order in orders)
    assert first is second
    assert "Hoa Kỳ" in signed_in.get(orders[0], headers={"Accept-Language": "vi"}).text
    assert ADDRESS["line1"] in signed_in.post(orders[0], ADDRESS | {"country": "FR"}).text
    assert ADDRESS["line1"] not in signed_in.get(orders[1]).text


def test_within_that_second_a_basket_follows_its_owner_and_takes_a_new_offer(client, one_second):
    make_sale(stock={"A": 5, "B": 5}, limit=3)
    Offer.objects.filter(variant__sku="B").update(withdrawn_at=timezone.now())
    store.expire("drop")
    units = f"units-{offer_id('A')}"
    assert [form_of(add(client, "A"))[units] for _ in range(2)] == ["1", "2"]
    (other := Client()).cookies["basket"] = f"{offer_id('A')}x1.{offer_id('B')}x1"
    assert contents(other) == {"A": 1}
    Offer.objects.update(withdrawn_at=None)
    store.expire("drop")
    add(client, "B")
    assert contents(client) == {"A": 2, "B": 1}


@pytest.mark.parametrize("change", [{"price": 9999}, {"withdrawn_at": timezone.now()}])
def test_what_a_basket_shows_a_second_late_is_not_sold_on_the_old_terms(signed_in, one_second, change):
    make_sale(stock=5)
    shown = form_of(add(signed_in, "A"))[price := f"price-{offer_id('A')}"]
    Offer.objects.update(**change)
    store.expire("drop")
    assert (form := filled_in(signed_in))[price] == shown
    assert (signed_in.post("/basket/", form).status_code, Order.objects.count()) == (302, 0)
