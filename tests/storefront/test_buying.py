import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.accounts.models import User
from shop.catalog.models import Product
from shop.orders.addresses import AddressForm
from shop.orders.models import ADDRESS_FIELDS, Address, Order
from tests.support.forms import form_of
from tests.support.paying import ADDRESS
from tests.support.people import code_for
from tests.support.selling import buy, make_buyer, make_sale, stock_of

pytestmark = pytest.mark.django_db(transaction=True)

BUY = "/sales/drop/buy/?sku=A"


def test_signing_up_returns_to_the_purchase(client):
    make_sale(stock=1)
    assert client.get(BUY).url == "/accounts/login/?next=/sales/drop/buy/%3Fsku%3DA"
    form = {"email": "New@Example.com", "password1": "a long password", "next": BUY}
    assert client.post(client.post("/accounts/signup/", form).url, {"code": code_for("new@example.com")}).url == BUY
    assert "held for you" in client.post(BUY, {"quantity": 1, "key": "k"}, follow=True).text


def test_an_unconfirmed_account_is_refused_and_led_back_through_a_code(client):
    make_sale(stock=1)
    client.force_login(user := User.objects.create_user("old@example.com"))
    refused = client.post(BUY, {"quantity": 1, "key": "k"})
    assert refused.status_code == 403
    asked = client.post(
        re.search(r'href="([^"]+)">Get a code', refused.text)[1], {"email": user.email, "action_send": ""}
    )
    assert client.post(asked.url, {"code": code_for(user.email)}).url == BUY
    assert "held for you" in client.post(BUY, {"quantity": 1, "key": "k"}, follow=True).text


def test_sending_the_form_again_makes_no_second_order(signed_in):
    make_sale(stock=5, limit=5)
    key = form_of(signed_in.get(BUY, follow=True))["key"]
    pages = {signed_in.post(BUY, {"quantity": quantity, "key": key}).url for quantity in (1, 1, 2)}
    assert pages == {Order.objects.get().get_absolute_url()}


def test_the_forms_address_keeps_its_key_and_afterwards_leads_to_the_order(signed_in):
    make_sale(stock=5, limit=5)
    address = signed_in.get(BUY).url
    form = form_of(signed_in.get(address))
    assert form["key"] == form_of(signed_in.get(address))["key"] != form_of(signed_in.get(BUY, follow=True))["key"]
    order = signed_in.post(address, form).url
    back = signed_in.get(address).text
    assert ("already ordered" in back, order in back, "<form" in back) == (True, True, False)


def test_a_refusal_loads_neither_the_shopper_nor_pictures(signed_in):
    make_sale(stock=0)
    signed_in.get(BUY, follow=True)
    with CaptureQueriesContext(connection) as queries:
        assert signed_in.post(f"{BUY}&key=k", {"quantity": 1, "key": "k"}).status_code == 409
    assert not re.search("accounts_user|catalog_productimage", str(list(queries)))


@pytest.mark.parametrize("quantity", ["0", "-1", "two", "1.5", "", "1001"])
def test_an_impossible_quantity_is_refused_beside_its_field(signed_in, quantity):
    make_sale(stock=5)
    response = signed_in.post(BUY, {"quantity": quantity, "key": "k"})
    assert ('id="id_quantity_error"' in response.text, Order.objects.count()) == (True, 0)


def test_the_address_form_starts_with_the_shoppers_last_address_and_nobody_elses(client):
    make_sale(stock=5, limit=5)
    regular, stranger = make_buyer(), make_buyer()
    Address.objects.create(order=buy(regular), **ADDRESS)
    for buyer, expected in ((regular, ADDRESS["line1"]), (stranger, "")):
        client.force_login(buyer)
        assert form_of(client.get(buy(buyer).get_absolute_url()))["line1"] == expected


def test_the_blank_address_form_follows_the_sale_and_the_language_and_keeps_nothing_typed(client):
    def page(slug, language="en", typed=None, **terms):
        make_sale(slug, stock={slug: 1}, **terms)
        client.force_login(buyer := make_buyer())
        url, headers = buy(buyer, {slug: 1}, sale=slug).get_absolute_url(), {"Accept-Language": language}
        return (client.post(url, typed, headers=headers) if typed else client.get(url, headers=headers)).text

    assert "Secret Street" in page("a", typed={"line1": "Secret Street", "update": ""})
    anywhere, nearby, by_phone = page("b"), page("c", ships_to=["VN", "TH"]), page("d", needs_phone=True)
    assert ["Secret Street" in anywhere, "France" in anywhere, "France" in nearby] == [False, True, False]
    assert [bool(re.search(r'name="phone"[^>]* required', each)) for each in (anywhere, by_phone)] == [False, True]
    assert ["Pháp" in anywhere, "Pháp" in page("e", "vi")] == [False, True]


def test_a_form_for_an_address_that_exists_is_never_the_shared_blank_one():
    sale = make_sale(stock=1, ships_to=["VN"])
    address = Address(order=buy(make_buyer()), **ADDRESS)
    emptied = dict.fromkeys(ADDRESS_FIELDS, "")
    assert [AddressForm(sale=sale, instance=each, initial=emptied).is_blank for each in (address, None)] == [
        False,
        True,
    ]


def test_a_refusal_says_why(signed_in):
    make_sale(stock=1)
    buy(make_buyer())
    response = signed_in.post(BUY, {"quantity": 1, "key": "k"})
    assert response.status_code == 409
    assert "Some may come back" in response.text


def test_an_order_can_be_seen_and_cancelled_by_its_owner_alone(signed_in):
    make_sale(stock=2)
    theirs = buy(make_buyer()).get_absolute_url()
    mine = signed_in.post(BUY, {"quantity": 1, "key": "k"}).url
    assert signed_in.get(theirs).status_code == signed_in.post(f"{theirs}cancel/").status_code == 404
    listed = signed_in.get("/orders/").text
    assert (mine in listed, theirs in listed) == (True, False)
    assert "Cancelled" in signed_in.post(f"{mine}cancel/", follow=True).text
    assert stock_of() == (1, 1, 0)


@pytest.mark.parametrize("path", ["/", "/sales/drop/"])
def test_public_pages_are_the_same_for_everyone(signed_in, path):
    make_sale(stock=1)
    response = signed_in.get(path, {"language": ""}, headers={"X-Lane": "cache"})  # As NGINX asks.
    assert (response.status_code, response.cookies, response.get("Vary")) == (200, {}, None)


def test_a_products_name_stays_text(client):
    make_sale(stock=1)
    Product.objects.update(name="<script>x</script>")
    assert "&lt;script&gt;x" in client.get("/sales/drop/").text


@pytest.mark.parametrize("path", ["/sales/none/", "/sales/drop/buy/?sku=none", "/nothing"])
def test_what_does_not_exist_is_a_404_page(signed_in, path):
    make_sale(stock=1)
    response = signed_in.get(path)
    assert (response.status_code, "See the sales" in response.text) == (404, True)


def test_a_session_from_before_a_new_password_is_not_shown_its_order(signed_in):
    make_sale(stock=1)
    signed_in.post(f"{BUY}&key=k", {"quantity": 1, "key": "k"})
    User.objects.update(password="another")
    assert signed_in.get(f"{BUY}&key=k").get("Location", "").startswith("/accounts/login/")


def test_signing_in_after_pressing_cancel_returns_to_the_order(client):
    make_sale(stock=1)
    order = buy(buyer := make_buyer())
    back = client.post(f"{order.get_absolute_url()}cancel/").url.partition("?next=")[2]
    client.force_login(buyer)
    assert "held for you" in client.get(back, follow=True).text
