import pytest
from django.db import connection

from shop.orders.models import Address, Order
from shop.payments.closing import close_ended_payments
from shop.payments.gateways.demo import DemoGateway
from shop.sales.models import Offer
from tests.support.api import Shopper, problem
from tests.support.paying import ADDRESS, state_of
from tests.support.racing import meanwhile
from tests.support.selling import buy, differences, make_buyer, make_sale, run_out_of_time


def pay(shopper, order, **changes):
    body = {"address": ADDRESS | changes}
    return shopper.post(f"/api/v1/orders/{order.id}/payments", body, content_type="application/json")


@pytest.fixture
def held(till):
    make_sale(stock=5, ships_to=["VN", "GB"])
    shopper = Shopper()
    return shopper, buy(shopper.user)


def test_a_declined_buyer_tries_again_on_the_same_page(till, held):
    shopper, order = held
    url = pay(shopper, order).json()["url"]
    till.provider.decline(url)
    assert pay(shopper, order, city="London", postal_code="EC1Y 8SY", country="gb").json() == {"url": url}
    till.tell(till.charge(order.payments.get()))
    assert (state_of(order), Address.objects.get().country) == (("paid", "paid"), "GB")
    assert problem(pay(shopper, order)) == (409, "wrong_state")


def test_a_bad_address_names_its_field_and_changes_nothing(held):
    for field, bad in [("name", " "), ("line1", "a\0b"), ("city", "x" * 101), ("country", "US"), ("country", 84)]:
        assert list(pay(*held, **{field: bad}).json()["errors"]) == [f"address.{field}"]
    assert "United Kingdom, Vietnam only" in pay(*held, country="US").json()["detail"]
    assert not Address.objects.exists()


def test_only_its_owner_can_pay_for_a_hold_and_only_in_time(held):
    shopper, order = held
    assert problem(pay(Shopper(), order)) == (404, "not_found")
    run_out_of_time(order)
    assert problem(pay(shopper, order)) == (409, "wrong_state")


def test_with_the_gateway_down_the_hold_stands_and_the_buyer_can_try_again(till, held):
    till.provider.stop()
    refused = pay(*held)
    assert (problem(refused), "Retry-After" in refused) == ((503, "unavailable"), True)
    till.provider.start()
    assert pay(*held).status_code == 200
    assert (Order.objects.get().status, len(till.provider.charges())) == ("held", 1)


def test_no_lock_or_transaction_is_open_while_the_gateway_is_called(held, monkeypatch):
    seen = []

    def look_and_buy():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"
            )
            seen.append((cursor.fetchone()[0], buy(make_buyer()).status))

    meanwhile(monkeypatch, DemoGateway, "start", look_and_buy)
    assert pay(*held).status_code == 200
    assert seen == [(0, "held")]


def test_a_free_order_needs_no_gateway(till):
    make_sale(stock=1)
    Offer.objects.update(price=0)
    shopper = Shopper()
    order = buy(shopper.user)
    assert pay(shopper, order).json()["url"].endswith(order.get_absolute_url())
    assert (state_of(order), till.provider.charges(), differences()) == (("paid", "paid"), [], [])


def test_a_buyer_pays_through_the_pages(till, held, client):
    shopper, order = held
    client.force_login(shopper.user)
    refused = client.post(order.get_absolute_url(), ADDRESS | {"city": ""})
    assert "1 High Street" in refused.text
    back = till.provider.pay(client.post(order.get_absolute_url(), ADDRESS).url, webhook="never").headers["Location"]
    assert "<dd>A Buyer, 1 High Street" in client.get(back, follow=True).text


def test_a_hold_that_ends_during_a_slow_call_leaves_no_open_page(till, held, monkeypatch):
    shopper, order = held
    meanwhile(
        monkeypatch, DemoGateway, "start", lambda: (run_out_of_time(order), close_ended_payments(), state_of(order))
    )
    assert problem(pay(shopper, order)) == (409, "wrong_state")
    state_of(order)
    assert [charge["state"] for charge in till.provider.charges()] == ["expired"]
