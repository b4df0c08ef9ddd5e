import re

import pytest

from shop.catalog.models import Product
from shop.infra.outbox.delivery import deliver_due
from shop.orders.models import Order
from tests.support.selling import buy, make_buyer, make_sale, stock_of

pytestmark = pytest.mark.django_db(transaction=True)

BUY = "/sales/drop/buy/?sku=A"


@pytest.fixture
def signed_in(client):
    client.force_login(make_buyer())
    return client


def test_signing_up_returns_to_the_purchase_which_waits_for_a_confirmed_email(client, mailoutbox):
    make_sale(stock=1)
    assert BUY in client.get("/sales/drop/").text
    assert client.get(BUY).url == "/accounts/login/?next=/sales/drop/buy/%3Fsku%3DA"
    form = {"email": "New@Example.com", "password1": "a long password", "next": BUY}
    assert client.post("/accounts/signup/", form).url == BUY
    deliver_due()
    assert mailoutbox[0].to == ["new@example.com"]

    refused = client.post(BUY, {"quantity": 1, "key": "k"})
    assert (refused.status_code, "Send the link again" in refused.text) == (403, True)
    client.post(re.search(r"/accounts/confirm-email/\S+", mailoutbox[0].body)[0])
    assert "held for you" in client.post(BUY, {"quantity": 1, "key": "k"}, follow=True).text


def test_sending_the_form_again_makes_no_second_order(signed_in):
    make_sale(stock=5, limit=5)
    key = signed_in.get(BUY).context["form"]["key"].value()
    pages = {signed_in.post(BUY, {"quantity": quantity, "key": key}).url for quantity in (1, 1, 2)}
    assert pages == {Order.objects.get().get_absolute_url()}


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
    response = signed_in.get(path)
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
