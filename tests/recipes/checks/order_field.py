import pytest

from shop.orders.models import Order
from tests.dashboard.staff import ORDERS, signed_in_as
from tests.support.api import Shopper, problem
from tests.support.forms import form_of
from tests.support.selling import make_buyer, make_sale


@pytest.fixture
def shopper(transactional_db):
    make_sale(stock=1)
    return Shopper()


def with_note(note):
    return {"lines": [{"sku": "A", "quantity": 1}], "gift_note": note}


def test_staff_see_the_note_as_text(shopper):
    order = shopper.order(with_note("It's 100% <yours>\nMẹ 🎁")).json()
    page = signed_in_as("Fulfilment").get(f"{ORDERS}{order['id']}/change/").text
    assert "It&#x27;s 100% &lt;yours&gt;<br>Mẹ 🎁" in page


def test_a_repeat_gets_its_order_only_with_the_same_note(shopper):
    first, again, other = (shopper.order(with_note(note), key="k") for note in ("one", "one", "two"))
    assert (first.status_code, again.status_code, again.json()["id"]) == (201, 200, first.json()["id"])
    assert problem(other) == (422, "key_reused")


def test_a_bad_note_is_refused_by_name_and_none_is_needed(shopper):
    for note in ("x" * 201, "a\0b", "\ud800", None):
        response = shopper.order(with_note(note))
        assert problem(response) == (422, "invalid")
        assert "gift_note" in response.text
    assert shopper.order().json()["gift_note"] == Order.objects.get().gift_note == ""


def test_the_buy_form_asks_for_the_note_and_keeps_it_through_a_refusal(shopper, client):
    client.force_login(make_buyer())
    form = form_of(client.get(address := "/sales/drop/buy/?sku=A&key=k"))
    assert form["gift_note"] == ""
    assert "at most 200 characters" in client.post(address, form | {"gift_note": "x" * 201}).text
    refused = client.post(address, form | {"gift_note": "Mẹ 🎁", "quantity": 2})
    client.post(address, form_of(refused) | {"quantity": 1})
    assert Order.objects.get().gift_note == "Mẹ 🎁"
