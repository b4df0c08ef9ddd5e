import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags
from redis import RedisError

from shop.accounts.models import User
from shop.catalog.models import Product
from shop.infra.sessions import SessionStore
from shop.inventory.moving import adjust_stock
from shop.orders.models import Order
from shop.waiting import clock
from tests.support.selling import make_buyer

from .crowd import STEP, change_sale, line_up, make_queue, pass_time

ROOM, OWN, TICKET = (f"/sales/drop/queue/{page}" for page in ("", "place/", "ticket/"))
BUY = "/sales/drop/buy/?sku=A"
FORM = {"quantity": 1, "key": "k"}


@pytest.fixture
def signed_in(client):
    client.force_login(make_buyer())
    return client


def shown(response):
    """Less what only scripts read, and what is hidden."""
    return strip_tags(re.sub(r"<script.*?</script>|<(form|a|p)\b[^>]* hidden>.*?</\1>", "", response.text, flags=re.S))


def test_the_page_is_the_same_for_everyone_and_names_its_sale(signed_in):
    make_queue()
    change_sale(name="Night <drop>")
    line_up(1)
    signed_in.post(TICKET)
    as_nginx_asks = {"query_params": {"language": ""}, "headers": {"X-Lane": "cache"}}
    mine, anyones = signed_in.get(ROOM, **as_nginx_asks), Client().get(ROOM, **as_nginx_asks)
    assert mine.text == anyones.text
    assert ("public" in mine["Cache-Control"], mine.cookies, mine.get("Vary")) == (True, {}, None)
    assert "Night &lt;drop&gt;" in shown(mine)


def test_the_buy_form_sends_a_shopper_with_no_turn_to_the_room_and_the_room_sends_them_back(signed_in):
    make_queue(stock={"A": 5, "B": 5})
    line_up(1)
    room = f"{ROOM}?sku=A"
    assert signed_in.get(BUY).url == signed_in.post(BUY, FORM).url == room
    assert not Order.objects.exists()
    waiting = signed_in.post(room, follow=True)
    assert "about 17 minutes" in shown(waiting)
    assert "5 left" in shown(waiting)
    assert "no-store" in waiting["Cache-Control"]
    assert f'content="10; url={OWN}?sku=A"' in waiting.text

    pass_time(STEP)
    assert signed_in.get(f"{OWN}?sku=A").url == BUY
    assert len(re.findall(r"Buy\b", shown(signed_in.get(OWN)))) == 2
    placed = signed_in.post(BUY, FORM).url
    pass_time(STEP)
    assert signed_in.post(BUY, FORM).url == placed == Order.objects.get().get_absolute_url()
    assert "Your turn is over" in shown(signed_in.get(OWN))


def test_a_whole_basket_comes_through_the_room(signed_in):
    make_queue(stock={"A": 5, "B": 5})
    basket = "?sku=A&sku=B&units=1&units=1&key=k"
    assert signed_in.get(f"/sales/drop/buy/{basket}").url == ROOM + basket
    assert signed_in.post(ROOM + basket, follow=True).redirect_chain[-1][0] == f"/sales/drop/buy/{basket}"


def test_the_page_promises_no_more_than_it_knows(signed_in):
    make_queue(stock=1, starts_at=timezone.now() + timedelta(seconds=STEP))
    Product.objects.update(name="<b>x</b>")
    line_up(3)
    before = shown(signed_in.post(ROOM, follow=True))
    assert ("in the draw" in before, "You are number" in before, "&lt;b&gt;x" in before) == (True, False, True)

    change_sale(paused=True)
    pass_time(STEP)
    signed_in.force_login(make_buyer())
    paused = shown(signed_in.post(ROOM, follow=True))
    assert ("is paused" in paused, "may not be enough" in paused, "minute" in paused) == (True, True, False)

    change_sale(paused=False)
    clock.tick("drop")
    assert "kept for a shopper ahead" in shown(signed_in.get(OWN))


@pytest.mark.parametrize("ending", ["has ended", "Sold out"])
def test_a_sale_that_is_over_says_so_and_offers_no_queue(signed_in, ending):
    sale = make_queue(stock=1)
    line_up(1)
    signed_in.post(TICKET)
    if ending == "has ended":
        change_sale(ends_at=timezone.now())
    else:
        adjust_stock(offer=sale.offers.get(), units=-1, reason="Broken")
    for page in (signed_in.get(ROOM), signed_in.get(OWN), signed_in.post(ROOM, follow=True)):
        assert (page.status_code, ending in shown(page), "Join" in shown(page)) == (200, True, False)
    assert "Join" not in signed_in.get("/sales/drop/").text
    assert 'http-equiv="refresh"' in signed_in.get(OWN).text


def test_a_shopper_who_cannot_join_is_told_what_to_do(client):
    make_queue()
    assert Client().post(ROOM).url == f"/accounts/login/?next={OWN}"
    assert Client().post(TICKET).status_code == 401
    client.force_login(User.objects.create_user("new@example.com"))
    refused = client.post(ROOM)
    assert (refused.status_code, "Get a code" in refused.text) == (403, True)


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "https://elsewhere.example"}])
def test_another_site_cannot_join_for_a_shopper(signed_in, headers):
    make_queue()
    assert {signed_in.post(page, headers=headers).status_code for page in (ROOM, OWN, TICKET)} == {403}
    assert signed_in.get(TICKET).json()["state"] == "outside"


def test_a_page_comes_back_by_itself_after_an_outage(signed_in, monkeypatch):
    def fail(self):
        raise RedisError

    make_queue()
    monkeypatch.setattr(SessionStore, "load", fail)
    for page in (OWN, BUY, "/orders/"):
        response = signed_in.get(page)
        assert (response.status_code, 'http-equiv="refresh"' in response.text, "retry.js" in response.text) == (
            503,
            True,
            True,
        )
