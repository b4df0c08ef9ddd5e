"""When something changes under a shopper, the page says what, and how to go on."""

import re
from datetime import timedelta
from html import unescape
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from shop.catalog.models import Product, ProductImage, Variant
from shop.demo.sales import put_up
from shop.orders.models import Order
from shop.sales.models import Offer, Sale
from shop.snapshots import store
from shop.storefront.long_redirects import LONGEST
from tests.payments.conftest import till  # noqa: F401
from tests.support.forms import form_of
from tests.support.paying import ADDRESS, lapse, state_of
from tests.support.selling import buy, make_buyer, make_sale, run_out_of_time

from .test_basket import add, contents, offer_id

pytestmark = pytest.mark.django_db(transaction=True)

BUY, BOTH = "/sales/drop/buy/?sku=A&key=k", "/sales/drop/buy/?sku=A&sku=B&key=k"


def staff_change(rows, **fields):
    rows.update(**fields)
    store.expire("drop")


def withdraw(sku):
    staff_change(Offer.objects.filter(variant__sku=sku), withdrawn_at=timezone.now())


def send(client, address, **changes):
    return client.post(address, form_of(client.get(address)) | changes)


def link(page, text):
    return unescape(re.search(rf'href="([^"]+)">{text}', page.text)[1])


def ordered():
    return dict(Order.objects.still_held().get().lines.values_list("sku", "quantity"))


@pytest.mark.parametrize(
    ("model", "change", "says", "total"),
    [
        (Offer, {"price": 3400}, "The price has gone up from $10.00", 3900),
        (Sale, {"shipping_fee": 2900}, "Shipping has gone up to $29.00", 3900),
    ],
)
def test_a_rise_under_the_open_form_asks_again(signed_in, model, change, says, total):
    make_sale(stock=5, shipping_fee=500)
    form = form_of(signed_in.get(BUY))
    staff_change(model.objects, **change)
    asked = signed_in.post(BUY, form)
    assert (asked.status_code, says in asked.text, "$39.00" in asked.text) == (409, True, True)
    assert not Order.objects.exists()
    signed_in.post(BUY, form_of(asked))
    assert Order.objects.get().total == total


def test_a_fall_under_the_open_form_is_passed_on(signed_in):
    make_sale(stock=5)
    form = form_of(signed_in.get(BUY))
    staff_change(Offer.objects, price=700)
    signed_in.post(BUY, form)
    assert Order.objects.get().total == 700


@pytest.mark.parametrize("says", ["This order is cancelled", "The hold ran out"])
def test_back_after_the_end_of_a_hold_says_so_and_can_order_again(signed_in, says):
    make_sale(stock={"A": 5, "B": 5}, limit=2)
    path = send(signed_in, BOTH, quantity=2).url
    signed_in.post(f"{path}cancel/") if "cancelled" in says else run_out_of_time(Order.objects.get())
    back = signed_in.get(BOTH)
    assert (says in back.text, "already ordered" in back.text) == (True, False)
    assert link(back, "Order again") == link(signed_in.get(path), "Order again")
    send(signed_in, signed_in.get(link(back, "Order again")).url)
    assert ordered() == {"A": 2, "B": 1}


@pytest.mark.parametrize("change", ["one withdrawn", "all withdrawn", "ended"])
def test_a_cancel_promises_another_order_and_fills_the_basket_only_while_something_is_offered(signed_in, change):
    make_sale(stock={"A": 5, "B": 5}, limit=2)
    path = send(signed_in, BOTH).url
    if change == "ended":
        staff_change(Sale.objects.all(), ends_at=timezone.now())
    else:
        for sku in "A" if change == "one withdrawn" else "AB":
            withdraw(sku)
    page = signed_in.post(f"{path}cancel/", follow=True).text
    promises = [words in page for words in ("back in your basket", "You can order again", "Order again")]
    assert [*promises, "basket" in signed_in.cookies] == [change == "one withdrawn"] * 4
    assert "No payment has reached us" in page


def test_back_finds_the_order_of_an_offer_that_is_since_withdrawn(signed_in):
    make_sale(stock=5)
    path = send(signed_in, BUY).url
    withdraw("A")
    assert link(signed_in.get(BUY), "See your order") == path


@pytest.mark.parametrize(("stock", "limit"), [(1, None), (1, 1), (5, 1)])
def test_a_shopper_whose_own_hold_is_in_the_way_gets_a_link_to_pay(client, stock, limit):
    make_sale(stock=stock, limit=limit)
    order = buy(holder := make_buyer())
    client.force_login(holder)
    for _ in range(2):  # The second time PostgreSQL refuses, since the key has been seen.
        page = send(client, BUY)
        assert link(page, "Pay for it") == order.get_absolute_url()
        assert "other buyers" not in page.text.partition("<footer")[0]


def test_the_crowd_that_finds_all_held_shares_one_query_and_gets_no_link(client, monkeypatch):
    monkeypatch.setattr("shop.storefront.holds.HOLDERS_SECONDS", 600)
    make_sale(stock=1)
    buy(make_buyer())
    asked = []
    for _ in range(3):
        client.force_login(make_buyer())
        with CaptureQueriesContext(connection) as queries:
            page = client.post(BUY, {"quantity": 1, "key": "k"}).text
        assert ("held for other buyers" in page, "Pay for it." in page.partition("<footer")[0]) == (True, False)
        asked += [each for each in queries if each["sql"].endswith("LIMIT 2000") or "orders_orderline" in each["sql"]]
    assert len(asked) == 1


def test_late_money_that_is_sent_back_shows_beside_expired(client, till):  # noqa: F811
    make_sale(stock=1)
    payment = till.charge(till.start(order := buy(buyer := make_buyer())))
    lapse(order)
    buy(make_buyer())
    till.tell(payment)
    client.force_login(buyer)
    assert re.search(r"Expired.*Refund requested", client.get("/orders/").text, re.DOTALL)
    assert state_of(order) == ("expired", "refunded")
    assert re.search(r"Expired.*Refunded", client.get("/orders/").text, re.DOTALL)
    page = client.get(order.get_absolute_url()).text
    assert ("refunded in full" in page, "before a payment could complete" in page) == (True, True)


def test_the_basket_and_the_form_name_and_mark_what_is_over_the_limit(signed_in):
    sale = make_sale(stock={"A": 5, "B": 5}, limit=2)
    put_up(sale, Product.objects.get(name="Product A"), sku="A2", name="red", price=1, list_price=1, units=5)
    add(signed_in, "A", "A2", "B")
    twos = {f"units-{offer_id(sku)}": 2 for sku in ("A", "A2", "B")}
    basket = signed_in.post("/basket/", twos | {"check_out": "drop"}, follow=True)
    assert basket.redirect_chain == [("/basket/", 302)]
    form = send(signed_in, "/sales/drop/buy/?sku=A&sku=A2&sku=B&units=2&units=2&units=2&key=k")
    for page in (basket.text, form.text):
        assert "allows 2 of each product, and you have chosen 4: Product A (2); Product A, red (2)." in page
        assert page.count('class="marked"') == 2


def test_earlier_orders_count_in_the_basket_and_the_form(client):
    make_sale(stock=9, limit=2)
    order = buy(buyer := make_buyer(), 2)
    assert "earlier orders" not in add(client, "A").text
    client.force_login(buyer)
    for page in (client.get("/basket/"), send(client, BUY)):
        assert "Product A (1). Your earlier orders have 2 already." in page.text
    run_out_of_time(order)
    assert "earlier orders" not in client.get("/basket/").text


def test_a_sold_out_line_is_dropped_by_its_button_or_a_zero(signed_in):
    make_sale(stock={"A": 0, "B": 5}, limit=4)
    add(signed_in, "A", "B")
    assert "Choose at least one" in send(signed_in, BOTH, **{"quantity": 0, "quantity-2": 0}).text
    rest = send(signed_in, BOTH, **{"remove": "quantity", "quantity-2": 2}).url
    assert (rest, contents(signed_in)) == ("/sales/drop/buy/?sku=B&units=2&key=k", {"B": 1})
    assert not Order.objects.exists()
    send(signed_in, BOTH, quantity=0)
    assert ordered() == {"B": 1}


@pytest.mark.parametrize("how", ["withdrawn", "renamed"])
def test_a_line_that_goes_under_the_form_is_taken_out_and_the_rest_is_confirmed_again(signed_in, how):
    make_sale(stock={"A": 5, "B": 5}, limit=4)
    form = form_of(signed_in.get(BOTH)) | {"quantity-2": 3}
    withdraw("A") if how == "withdrawn" else staff_change(Variant.objects.filter(sku="A"), sku="Z")
    asked = signed_in.post(BOTH, form)
    assert (asked.status_code, Order.objects.count()) == (409, 0)
    assert f"{'Product A' if how == 'withdrawn' else 'you chose'} is no longer on sale" in asked.text
    signed_in.post(BOTH, form_of(asked))
    assert ordered() == {"B": 3}


def test_removing_one_line_does_not_hide_that_another_is_withdrawn(signed_in):
    make_sale(stock={"A": 5, "B": 5, "C": 5})
    form = form_of(signed_in.get(f"{BOTH}&sku=C"))
    withdraw("A")
    pages = [
        signed_in.post(f"{BOTH}&sku=C", form | {"remove": name}, follow=True) for name in ("quantity-2", "quantity")
    ]
    assert ["Product A is no longer on sale" in page.text for page in pages] == [True, False]


def test_with_its_only_line_gone_the_form_leads_to_the_sale(signed_in):
    make_sale(stock=5)
    form = form_of(signed_in.get(BUY))
    withdraw("A")
    for page in (signed_in.post(BUY, form), signed_in.post("/sales/drop/basket/", {"sku": "A"})):
        assert (page.status_code, link(page, "Back to the sale")) == (404, "/sales/drop/")


def test_the_basket_says_what_was_withdrawn_and_nothing_of_a_draft(client):
    make_sale(stock={"A": 5, "B": 5})
    make_sale("secret", stock={"C": 5}, published_at=None)
    client.cookies["basket"] = ".".join(f"{offer_id(sku)}x1" for sku in "ABC")
    withdraw("A")
    page = client.post("/basket/", {"check_out": "drop"}, follow=True).text
    assert ("Product A is no longer on sale" in page, "Product C" in page, "Secret" in page) == (True, False, False)
    assert contents(client) == {"B": 1}


def test_an_order_takes_its_own_units_from_the_basket_and_a_cancel_brings_them_back(signed_in):
    make_sale(stock=9, limit=5)
    add(signed_in, "A", "A", "A")
    for _ in range(2):  # Each form is sent twice.
        path = signed_in.post(BUY, {"quantity": 1, "key": "k"}).url
        assert contents(signed_in) == {"A": 2}
    for _ in range(2):
        signed_in.post(f"{path}cancel/")
        assert contents(signed_in) == {"A": 3}


def test_without_a_script_the_total_follows_the_quantity_and_nothing_is_ordered(signed_in):
    make_sale(stock=9, limit=5, shipping_fee=250)
    assert "$12.50" in signed_in.get(BUY).text
    assert "$32.50" in signed_in.get(send(signed_in, BUY, quantity=3, update="").url).text
    assert not Order.objects.exists()


def test_hidden_counts_stay_hidden(signed_in):
    make_sale(stock=737, limit=None, hides_counts=True)
    add(signed_in, "A")
    pages = [
        signed_in.post("/basket/", {f"units-{offer_id('A')}": 900}, follow=True),
        send(signed_in, BUY, quantity=900),
    ]
    for page in pages:
        assert ("In stock" in page.text, re.search(r"\b737\b", page.text)) == (True, None)


def test_a_typed_address_outlasts_the_session_and_the_hold_and_reaches_nobody_else(client):
    make_sale(stock=5)
    path = (order := buy(buyer := make_buyer())).get_absolute_url()
    typed = ADDRESS | {"name": 'Nguyễn "Văn"; An'}
    assert client.post(path, typed).url == f"/accounts/login/?next={path}"
    client.force_login(buyer)
    assert unescape(form_of(client.get(path))["name"]) == typed["name"]

    run_out_of_time(order)
    client.post(path, typed | {"line1": "2 Late Lane"})
    assert form_of(client.get(buy(buyer).get_absolute_url()))["line1"] == "2 Late Lane"
    client.force_login(stranger := make_buyer())
    assert form_of(client.get(buy(stranger).get_absolute_url()))["line1"] == ""


def test_typed_quantities_outlast_the_session(client):
    make_sale(stock={"A": 5, "B": 5})
    sign_in = client.post(BOTH, {"quantity": 1, "quantity-2": 3, "key": "k"}).url
    assert parse_qs(urlsplit(sign_in).query)["next"] == [f"{BOTH}&units=1&units=3"]


@pytest.mark.parametrize("letter", ["S", "é", "&"])
def test_fifty_long_skus_and_a_campaign_come_through_sign_in(client, letter):
    skus = dict.fromkeys((f"{number:02}{letter * 62}" for number in range(50)), 2)
    make_sale(stock=skus, limit=2)
    query = urlencode({"sku": list(skus), "units": list(skus.values()), "utm": "u" * 3500}, doseq=True)
    sign_in = client.get(f"/sales/drop/buy/?{query}").url
    assert len(sign_in) < LONGEST
    client.force_login(make_buyer())
    send(client, client.get(parse_qs(urlsplit(sign_in).query)["next"][0]).url)
    assert ordered() == skus


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/sales/drop/buy/?sku=A&", "/accounts/login/?next=/sales/drop/buy/%3Fsku%3DA%26units%3D1"),
        ("/sales/drop/queue/place/?sku=A&", "/accounts/login/?next=/sales/drop/queue/place/%3Fsku%3DA"),
        ("/orders/?page=2&", "/accounts/login/?next=/orders/%3Fpage%3D2"),
        ("/sales/drop?", "/sales/drop/"),
    ],
)
def test_no_redirect_repeats_a_long_campaign(client, path, target):
    make_sale(stock=1)
    assert client.get(f"{path}utm={'u' * 3500}").url == target


def test_the_last_hold_before_the_bar_carries_a_warning(client):
    make_sale(stock=5, lapse_limit=2)
    client.force_login(buyer := make_buyer())
    first = buy(buyer)
    assert "cannot order here again" not in client.get(first.get_absolute_url()).text
    lapse(first)
    assert "cannot order here again" in client.get(buy(buyer).get_absolute_url()).text


def test_a_variants_own_picture_goes_from_the_basket_to_the_receipt(signed_in, till):  # noqa: F811
    sale = make_sale(stock=5, limit=2)
    red = put_up(sale, product := Product.objects.get(), sku="RED", name="red", price=900, list_price=900, units=5)
    for position, name in enumerate(["first", "red", "last"]):
        ProductImage.objects.create(product=product, file=f"products/{name}.png", width=4, height=3, position=position)
    Variant.objects.filter(id=red.variant_id).update(image=ProductImage.objects.get(position=1))

    def shown(page):
        return re.findall(r'<img src="/media/products/(\w+)', page.text)

    assert shown(add(signed_in, "A", "RED")) == ["first", "red"]
    form = "/sales/drop/buy/?sku=RED&key=k"
    assert shown(signed_in.get(form)) == ["red"]
    path = send(signed_in, form).url
    till.pay(Order.objects.get())
    assert shown(signed_in.get(path)) == shown(signed_in.get("/orders/")) == ["red"]
    ProductImage.objects.get(position=1).delete()
    caches["template_fragments"].clear()
    assert shown(signed_in.get(path)) == ["first"]


def test_a_raffle_and_a_waiting_list_are_linked_from_the_basket_and_the_form(signed_in):
    make_sale(stock=0, has_waitlist=True)
    entry = "/sales/drop/entry/?sku=A"
    for page in (add(signed_in, "A"), signed_in.get(BUY), send(signed_in, BUY)):
        assert re.search(f'waitlist"><a href="{re.escape(entry)}', page.text)
    staff_change(Sale.objects, draws_at=timezone.now() + timedelta(hours=1))
    assert signed_in.get(BUY).url == signed_in.post("/sales/drop/basket/", {"sku": "A"}).url == entry
    basket = signed_in.get("/basket/")
    assert (link(basket, "Enter the raffle"), 'name="check_out"' in basket.text) == (entry, False)


def test_a_private_sale_leads_to_its_code_and_back(signed_in):
    make_sale(stock=1, needs_code=True, shared_code="FRIENDS")
    assert signed_in.post(BUY, {"quantity": 1, "key": "k"}).url == signed_in.get(BUY).url
    assert send(signed_in, signed_in.get(f"{BUY}&code=FRIENDS").url).url == BUY
    send(signed_in, BUY)
    assert ordered() == {"A": 1}


def test_a_new_web_address_leaves_the_open_basket_and_form_working(signed_in):
    make_sale(stock=2)
    add(signed_in, "A")
    form = form_of(signed_in.get(BUY))
    staff_change(Sale.objects, slug="renamed", former_slugs=["drop"])
    assert signed_in.post("/basket/", {"check_out": "drop"}).url.startswith("/sales/renamed/buy/?sku=A")
    assert "held for you" in signed_in.post(BUY, form, follow=True).text
