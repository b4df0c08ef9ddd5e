"""Nobody who is there is passed by someone behind them, and nobody loses a place or a turn through the shop's doing."""

from functools import partial

import pytest
from django.db import transaction

from shop.inventory.moving import adjust_stock
from shop.orders.models import Order
from shop.orders.steps import cancel_order, pay_order
from shop.snapshots.reading import current_availability
from shop.waiting import clock, line
from shop.waiting.refusals import KeptForOthers, NotAdmitted
from tests.support.racing import race
from tests.support.selling import buy, make_buyer, run_out_of_time

from .crowd import OUTAGE, change_sale, join, line_up, make_queue, pass_time, place_of, positions, wait

FAST = 100_000


def cancel(order):
    cancel_order(order_id=order.id, customer_id=order.customer_id)


def test_no_more_have_a_turn_than_there_are_units():
    make_queue(stock=2, queue_rate=FAST)
    buyers = line_up(5)
    wait(10, asking=buyers)
    assert positions(buyers) == [0, 0, 1, 2, 3]
    assert place_of(buyers[2]).estimate is None


def test_after_a_sell_out_a_new_unit_goes_to_the_first_in_line():
    sale = make_queue(stock=1, queue_rate=FAST)
    winner, first, second = line_up(3)
    order = buy(winner)
    with transaction.atomic():
        pay_order(order)
    assert join(make_buyer()).state == "outside"
    pass_time(3600)
    adjust_stock(offer=sale.offers.get(), units=1, reason="Found one")
    newcomer = make_buyer()
    assert join(newcomer).position == 2
    wait(28, asking=[second, newcomer])
    assert positions([first, second, newcomer]) == [0, 1, 2]


@pytest.mark.parametrize("ending", [cancel, run_out_of_time])
def test_a_unit_that_comes_back_is_kept_for_the_first_in_line_however_short_a_turn_is(ending):
    make_queue(stock=1, queue_rate=FAST, turn_seconds=5, limit=2)
    winner, *waiting = line_up(5)
    ending(buy(winner))
    assert positions(waiting[::-1]) == [3, 2, 1, 0]
    with pytest.raises(KeptForOthers):
        buy(winner)
    wait(30, asking=waiting)
    with pytest.raises(NotAdmitted):
        buy(waiting[1])
    assert buy(waiting[0]).status == "held"


def test_after_an_outage_the_line_goes_on_at_its_rate_and_turns_are_as_they_were():
    make_queue(queue_rate=0.2, turn_seconds=100)
    admitted, *waiting = line_up(6)
    pass_time(OUTAGE)
    assert positions(waiting[::-1]) == [4, 3, 2, 1, 0]
    assert place_of(admitted).turn_left in range(95, 101)


def test_a_turn_stands_still_in_a_pause():
    make_queue(turn_seconds=100)
    [buyer] = line_up(1)
    wait(20, asking=[buyer])
    change_sale(paused=True)
    clock.tick("drop")
    pass_time(5000)
    assert place_of(buyer).turn_left in range(70, 81)
    change_sale(paused=False)
    assert place_of(buyer).turn_left in range(70, 81)
    assert buy(buyer).status == "held"


def test_a_turn_whose_unit_has_gone_waits_at_the_front_with_its_time():
    make_queue(stock=2, limit=2, queue_rate=FAST, turn_seconds=100)
    first, second, third = line_up(3)
    order = buy(first, {"A": 2})
    assert positions([second, third]) == [1, 2]
    pass_time(500)
    cancel(order)
    assert place_of(second).turn_left in range(95, 101)


def test_an_order_leaves_a_unit_for_everyone_ahead():
    make_queue(stock=2, limit=2, queue_rate=FAST)
    first, second = line_up(2)
    with pytest.raises(KeptForOthers):
        buy(second, {"A": 2})
    assert buy(second).status == buy(first).status == "held"


@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "control"])
def test_two_who_each_want_several_at_once_leave_a_unit_for_the_one_ahead(guarded, monkeypatch):
    make_queue(stock=4, limit=2, queue_rate=FAST)
    _, second, third = line_up(3)
    availability = current_availability("drop")
    if not guarded:
        monkeypatch.setattr(line, "_NAMES", (*line._NAMES[:-1], "elsewhere"))  # The other's write is not seen.
    assert line.order(availability, second.pk, 2, "begin") == "go"
    monkeypatch.undo()
    assert line.order(availability, third.pk, 2, "begin") == ("wait" if guarded else "go")


def test_all_whose_turn_it_is_can_order_at_once():
    make_queue(stock=8, queue_rate=FAST)
    buyers = line_up(12)
    outcomes = race([partial(buy, buyer) for buyer in buyers])
    assert [isinstance(outcome, Order) for outcome in outcomes] == [True] * 8 + [False] * 4


def test_many_closed_pages_hold_the_line_up_for_a_minute_and_keep_their_places():
    make_queue(stock=1, queue_rate=FAST)
    winner, *closed, there = line_up(62)
    cancel(buy(winner))
    wait(67, asking=[there])
    assert place_of(there).state == "admitted"
    assert positions([closed[30], closed[0], closed[30]]) == [1, 1, 2]


def test_a_unit_is_not_kept_for_the_whole_turn_of_a_shopper_who_has_gone():
    make_queue(stock=1, queue_rate=FAST, turn_seconds=3600)
    gone, there = line_up(2)
    wait(35, asking=[there])
    assert place_of(there).state == "waiting"
    wait(7, asking=[there])
    assert positions([there, gone]) == [0, 1]


def test_a_silent_shopper_can_still_order_in_their_turn_while_units_are_to_spare():
    make_queue(stock=5, queue_rate=FAST)
    [silent] = line_up(1)
    wait(100)
    assert buy(silent).status == "held"
