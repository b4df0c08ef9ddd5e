"""No worker runs in these tests."""

from functools import partial

from shop.orders import events
from shop.orders.models import Order
from shop.snapshots import reading, store
from tests.support.patience import wait_until
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale, run_out_of_time


def wait_for_the_lapse(monkeypatch):
    """With a snapshot that knows of the hold and is not rebuilt, so that checkout must do the reclaiming."""
    monkeypatch.setattr(store, "REBUILD_EVERY_MS", 60_000)
    monkeypatch.setattr(store, "USABLE_FOR_MS", 60_000)
    monkeypatch.setattr(reading, "lapse_holds", lambda orders, wait: 0)
    store.expire("drop")
    reading.current_availability("drop")
    wait_until(lambda: not Order.objects.still_held().exists(), "the hold runs out")


def test_the_next_buyer_gets_the_unit_of_a_lapsed_hold(strategy, monkeypatch):
    make_sale(stock=1, hold_seconds=1)
    first = buy(make_buyer())
    wait_for_the_lapse(monkeypatch)
    assert buy(make_buyer()).status == "held"
    assert Order.objects.get(id=first.id).status == "expired"
    assert differences() == []


def test_a_hold_of_two_offers_that_checkout_takes_back_expires_once(monkeypatch):
    make_sale(stock={"A": 1, "B": 1}, hold_seconds=1)
    first, heard = buy(make_buyer(), {"A": 1, "B": 1}), []
    monkeypatch.setitem(events.WRITERS, events.Kind.EXPIRED, [heard.extend])
    wait_for_the_lapse(monkeypatch)
    buy(make_buyer(), {"A": 1, "B": 1})
    assert [event.order_id for event in heard] == [first.id]


def test_a_lapsed_hold_gives_the_limit_back(monkeypatch):
    make_sale(stock=5, hold_seconds=1)
    buyer = make_buyer()
    buy(buyer)
    wait_for_the_lapse(monkeypatch)
    buy(buyer)
    assert sorted(Order.objects.values_list("status", flat=True)) == ["expired", "held"]


def test_a_crowd_shares_out_lapsed_units_exactly(strategy, monkeypatch):
    make_sale(stock=3)
    run_out_of_time(*(buy(buyer) for buyer in make_buyers(3)))
    wait_for_the_lapse(monkeypatch)
    assert outcomes(race(partial(buy, buyer) for buyer in make_buyers(10))) == {"ok": 3, "all_held": 7}
    assert differences() == []


def test_the_page_shows_lapsed_units_as_available_again():
    make_sale(stock=1)
    run_out_of_time(buy(make_buyer()))
    assert reading.current_availability("drop").levels["A"].available == 1
