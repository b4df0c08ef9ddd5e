from functools import partial

import pytest

from shop.catalog.models import Product
from shop.checkout import draft
from shop.demo.sales import put_up
from shop.infra.statements import Statement
from shop.orders.models import Order
from shop.orders.refusals import LimitReached
from shop.orders.steps import cancel_order
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale, stock_of


def rush(buyers, quantities=1):
    return outcomes(race(partial(buy, buyer, quantities) for buyer in buyers))


def test_last_unit_goes_to_one_of_many_buyers(strategy):
    make_sale(stock=1)
    assert rush(make_buyers(16)) == {"ok": 1, "all_held": 15}
    assert differences() == []


def test_control_with_no_lock_oversells_and_the_audit_sees_it(settings):
    settings.CHECKOUT_STRATEGY = "loadtests.unlocked.Unlocked"
    make_sale(stock=1)
    assert rush(make_buyers(16))["ok"] > 1
    assert any("oversold" in difference for difference in differences())


def test_two_buyers_who_want_two_of_three_leave_one(strategy):
    make_sale(stock=3, limit=2)
    assert rush(make_buyers(2), 2) == {"ok": 1, "all_held": 1}
    assert stock_of() == (1, 2, 0)


def test_one_customer_with_ten_keys_at_once_gets_one_order(strategy):
    make_sale(stock=50)
    assert rush([make_buyer()] * 10) == {"ok": 1, "limit_reached": 9}
    assert stock_of() == (49, 1, 0)


def test_control_without_the_customers_lock_passes_the_limit(monkeypatch):
    make_sale(stock=50)
    monkeypatch.setattr(draft, "_lock_customer", lambda _: Statement("SELECT WHERE false"))
    monkeypatch.setattr(draft, "_CHECK_FOREIGN_KEYS", Statement("SELECT FROM pg_sleep(0.3) WHERE random() < 0"))
    assert rush([make_buyer()] * 10)["ok"] > 1
    assert any("over the limit" in difference for difference in differences())


def test_one_key_sent_ten_times_at_once_is_one_order_for_all(strategy):
    make_sale(stock=1)
    orders = race([partial(buy, make_buyer(), key="same")] * 10)
    assert {order.id for order in orders} == {Order.objects.get().id}


def test_baskets_in_opposite_order_do_not_deadlock(strategy):
    make_sale(stock={"A": 6, "B": 6})
    baskets = [{"A": 1, "B": 1}, {"B": 1, "A": 1}] * 4
    results = race(partial(buy, make_buyer(), basket) for basket in baskets)
    assert outcomes(results) == {"ok": 6, "all_held": 2}
    assert differences() == []


def test_cancelling_while_others_buy_keeps_the_count(strategy):
    make_sale(stock=4)
    held = [buy(buyer) for buyer in make_buyers(4)]
    cancels = [partial(cancel_order, order_id=order.id, customer_id=order.customer_id) for order in held]
    race([*cancels, *cancels, *(partial(buy, buyer) for buyer in make_buyers(8))])
    assert Order.objects.filter(status="cancelled").count() == 4
    assert differences() == []


def test_limit_counts_every_variant_of_a_product_and_no_other(strategy):
    sale, shirt = make_sale(stock=5, limit=2), Product.objects.create(name="Shirt")
    for size in "SL":
        put_up(sale, shirt, sku=size, price=1, list_price=1, units=5)
    buyer = make_buyer()
    with pytest.raises(LimitReached):
        buy(buyer, {"S": 2, "L": 1})
    buy(buyer, {"S": 1, "A": 2})
    buy(buyer, {"L": 1})
    with pytest.raises(LimitReached):
        buy(buyer, {"S": 1})
