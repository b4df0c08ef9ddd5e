from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from redis import RedisError

from shop.accounts.models import User
from shop.catalog.models import Product
from shop.infra.sessions import SessionStore
from shop.orders.models import Order
from tests.support.selling import make_buyer

from .crowd import STEP, change_sale, line_up, make_queue, pass_time

ROOM, BUY = "/sales/drop/queue/", "/sales/drop/buy/?sku=A"
FORM = {"quantity": 1, "key": "k"}


@pytest.fixture
def signed_in(client):
    client.force_login(make_buyer())
    return client


def test_the_buy_form_sends_a_shopper_with_no_turn_to_the_room_and_the_room_sends_them_back(signed_in):
    make_queue(stock={"A": 5, "B": 5})
    line_up(1)
    room = f"{ROOM}?sku=A"
    assert signed_in.get(BUY).url == signed_in.post(BUY, FORM).url == room
    assert not Order.objects.exists()
    waiting = signed_in.post(room, follow=True)
    assert "about 17 minutes" in waiting.text
    assert "5 left" in waiting.text
    assert "no-store" in waiting["Cache-Control"]

    pass_time(STEP)
    assert signed_in.get(room).url == BUY
    assert signed_in.get(ROOM).text.count(">Buy</a>") == 2
    placed = signed_in.post(BUY, FORM).url
    pass_time(STEP)
    assert signed_in.post(BUY, FORM).url == placed == Order.objects.get().get_absolute_url()
    assert "Your turn is over" in signed_in.get(BUY, follow=True).text


def test_a_whole_basket_comes_through_the_room(signed_in):
    make_queue(stock={"A": 5, "B": 5})
    basket = "?sku=A&sku=B&units=1&units=1&key=k"
    assert signed_in.get(f"/sales/drop/buy/{basket}").url == ROOM + basket
    assert signed_in.post(ROOM + basket, follow=True).redirect_chain[-1][0] == f"/sales/drop/buy/{basket}"


def test_the_page_promises_no_more_than_it_knows(signed_in):
    make_queue(stock=1, starts_at=timezone.now() + timedelta(seconds=STEP))
    Product.objects.update(name="<b>x</b>")
    line_up(3)
    before = signed_in.post(ROOM, follow=True).text
    assert ("in the draw" in before, "You are number" in before, "&lt;b&gt;x" in before) == (True, False, True)

    change_sale(paused=True)
    pass_time(STEP)
    signed_in.force_login(make_buyer())
    paused = signed_in.post(ROOM, follow=True).text
    assert ("is paused" in paused, "may not be enough" in paused, "minute" in paused) == (True, True, False)


def test_a_shopper_who_cannot_join_is_told_what_to_do(client):
    make_queue()
    assert Client().get(ROOM).url == f"/accounts/login/?next={ROOM}"
    client.force_login(User.objects.create_user("new@example.com"))
    refused = client.post(ROOM)
    assert (refused.status_code, "Get a code" in refused.text) == (403, True)


def test_the_page_comes_back_by_itself_after_an_outage(signed_in, monkeypatch):
    def fail(self):
        raise RedisError

    make_queue()
    monkeypatch.setattr(SessionStore, "load", fail)
    response = signed_in.get(ROOM)
    assert (response.status_code, response["Refresh"]) == (503, "15")
