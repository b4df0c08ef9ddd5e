import pytest
from django.test import Client

from shop.infra.redis import state_redis
from tests.support.api import Shopper, problem
from tests.support.selling import make_sale

from .doors import refused

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_refill")]

BUY = "/sales/drop/buy/?sku=A"


def test_an_account_has_one_allowance_over_its_sessions_and_a_refusal_costs_no_sql(
    set_limit, django_assert_num_queries
):
    make_sale(stock=5, limit=1)
    set_limit("order", "2/h per account")
    shopper, browser, other = Shopper(), Client(), Shopper()
    browser.force_login(shopper.user)
    assert shopper.order().status_code == 201
    assert browser.post(BUY, {"quantity": 1, "key": "k"}).status_code == 409

    with django_assert_num_queries(0):
        assert refused(shopper.order())
        assert refused(browser.post("/api/v1/sales/drop/orders"))
        # A page goes by the cookie, so its limit must too.
        assert refused(browser.post(BUY, HTTP_X_SESSION_TOKEN=other.defaults["HTTP_X_SESSION_TOKEN"]))
    assert browser.get(BUY, follow=True).status_code == 200
    assert other.order().status_code == 201


def test_strangers_count_by_address_and_leave_shoppers_there_alone(set_limit):
    make_sale(stock=1)
    set_limit("order", "2/h per account")
    strangers = [Client(headers={"X-Session-Token": letter * 32}) for letter in "abc"]
    assert [problem(each.post("/api/v1/sales/drop/orders"))[0] for each in strangers] == [401, 401, 429]
    assert Shopper().order().status_code == 201


@pytest.mark.parametrize("by_cookie", [False, True])
def test_the_limit_adds_one_round_trip_to_an_order(by_cookie, monkeypatch):
    make_sale(stock=9, limit=9)
    shopper = Shopper()
    if by_cookie:
        shopper.cookies.load({"sessionid": shopper.defaults.pop("HTTP_X_SESSION_TOKEN"), "csrftoken": "c" * 32})
        shopper.defaults["HTTP_X_CSRFTOKEN"] = "c" * 32
    shopper.order()  # Loads the scripts.
    connection, sent = state_redis().connection_pool.connection_class, []
    send = connection.send_packed_command

    def record(self, command, *args, **kwargs):
        sent.append(b"".join(command))
        send(self, command, *args, **kwargs)

    monkeypatch.setattr(connection, "send_packed_command", record)
    assert shopper.order().status_code == 201
    assert [sum(word in each for each in sent) for word in (b"session:", b"ratelimit:")] == [1, 1]


def test_joining_is_limited_by_account_and_asking_for_a_place_is_not(set_limit):
    make_sale(stock=1, queue_rate=1)
    set_limit("join", "2/h per account")
    shopper, browser, queue = Shopper(), Client(), "/api/v1/sales/drop/queue"
    browser.force_login(shopper.user)
    assert [shopper.post(queue).status_code for _ in range(3)] == [200, 200, 429]
    assert refused(browser.post("/sales/drop/queue/"))
    assert shopper.get(queue).status_code == 200
    assert not refused(Shopper().post(queue))
