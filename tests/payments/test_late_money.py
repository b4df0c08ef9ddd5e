from functools import partial

import pytest
from django.core import mail

from shop.orders.models import Order
from shop.orders.steps import cancel_order, lapse_holds
from shop.payments import settling
from shop.payments.models import Payment
from tests.support.paying import lapse, state_of
from tests.support.racing import meanwhile, race
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale, run_out_of_time, stock_of


def hold_and_charge(till, *, stock):
    make_sale(stock=stock)
    order = buy(make_buyer())
    return order, till.charge(till.start(order))


def test_late_money_that_finds_stock_pays_the_order(till):
    order, payment = hold_and_charge(till, stock=1)
    lapse(order)
    till.tell(payment)
    assert (state_of(order), stock_of()) == (("paid", "paid"), (0, 0, 1))
    assert "after the hold had ended, but the goods were still there" in mail.outbox[0].body
    assert differences() == []


@pytest.mark.parametrize("obstacle", ["stock", "limit"])
def test_late_money_is_refunded_in_full_if_stock_or_the_limit_forbids(till, obstacle):
    order, payment = hold_and_charge(till, stock=1 if obstacle == "stock" else 5)
    lapse(order)
    buy(make_buyer() if obstacle == "stock" else order.customer)
    till.tell(payment)
    assert differences() == []  # Also while the refund is owed.
    assert (state_of(order), till.kept(order)) == (("expired", "refunded"), 0)
    assert ["could no longer give you the goods" in sent.body for sent in mail.outbox] == [True]
    assert differences() == []


def test_late_money_beats_a_later_hold_that_has_lapsed_too(till):
    order, payment = hold_and_charge(till, stock=1)
    lapse(order)
    run_out_of_time(buy(make_buyer()))
    till.tell(payment)
    assert (state_of(order), differences()) == (("paid", "paid"), [])


def test_money_for_a_cancelled_order_is_refunded(till):
    order, payment = hold_and_charge(till, stock=1)
    cancel_order(order_id=order.id, customer_id=order.customer_id)
    till.tell(payment)
    assert (state_of(order), till.kept(order), stock_of()) == (("cancelled", "refunded"), 0, (1, 0, 0))


def test_the_sweeper_winning_by_a_hair_never_gives_a_unit_twice(till, monkeypatch):
    order, payment = hold_and_charge(till, stock=1)
    meanwhile(monkeypatch, settling, "lock_order", lambda: (lapse(order), buy(make_buyer())))
    till.tell(payment)
    assert (state_of(order), stock_of(), differences()) == (("expired", "refunded"), (0, 1, 0), [])


def test_control_a_webhook_that_does_not_lock_the_order_sells_a_unit_twice(till, monkeypatch):
    order, payment = hold_and_charge(till, stock=1)
    monkeypatch.setattr(settling, "lock_order", lambda order_id: Order.objects.get(id=order_id))
    meanwhile(monkeypatch, settling, "lock_order", lambda: (lapse(order), buy(make_buyer())), after=True)
    till.tell(payment)
    assert any("oversold" in difference for difference in differences())


def test_sweepers_webhooks_and_new_buyers_all_at_once(till):
    make_sale(stock=8)
    orders = [buy(buyer) for buyer in make_buyers(8)]
    payments = [till.charge(till.start(order)) for order in orders]
    run_out_of_time(*orders)
    sweeps = [lambda: lapse_holds(Order.objects.all())] * 2
    race([*(partial(till.tell, each) for each in payments), *sweeps, *(partial(buy, new) for new in make_buyers(8))])
    assert {state_of(order) for order in orders} <= {("paid", "paid"), ("expired", "refunded")}
    assert differences() == []


def test_two_tabs_get_one_page_and_one_charge(till):
    make_sale(stock=1)
    order = buy(make_buyer())
    tabs = race([partial(till.start, order)] * 4)
    for tab in tabs:
        till.tell(till.charge(tab))
    assert (len({tab.url for tab in tabs}), till.kept(order), state_of(order)) == (1, 1000, ("paid", "paid"))


@pytest.mark.parametrize("state", ["open", "closed"])
def test_a_reference_that_arrives_while_a_payment_changes_state_is_kept(till, state):
    make_sale(stock=1)
    payment = till.start(buy(make_buyer()))
    read_before_the_gateway_answered = Payment.objects.get()
    read_before_the_gateway_answered.reference = ""
    read_before_the_gateway_answered.become(state)
    assert Payment.objects.values_list("state", "reference").get() == (state, payment.reference)


def test_a_second_charge_for_one_order_is_refunded_by_itself(till):
    make_sale(stock=1)
    order = buy(make_buyer())
    first = till.start(order)
    Payment.objects.update(state="closed")  # As when the gateway ends a page early.
    till.pay(order)
    till.tell(till.charge(first))
    assert (state_of(order), till.kept(order), stock_of()) == (("paid", "paid"), 1000, (0, 0, 1))
    assert "paid for this order twice" in mail.outbox[-1].body
    assert differences() == []
