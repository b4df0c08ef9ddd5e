from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from shop.infra.redis import state_redis
from shop.snapshots.reading import current_availability
from shop.waiting import clock, line
from tests.support.racing import race
from tests.support.selling import make_buyer

from .crowd import STEP, change_sale, join, line_up, make_queue, pass_time, place_of, positions, wait


def in_seconds(seconds):
    return timezone.now() + timedelta(seconds=seconds)


def test_those_who_came_early_are_shuffled_and_stand_ahead_of_later_arrivals():
    make_queue(starts_at=in_seconds(STEP))
    early = line_up(20)
    assert {(place.state, place.position, place.estimate) for place in map(place_of, early)} == {
        ("waiting", None, None)
    }
    pass_time(STEP)
    late = line_up(3)
    drawn = positions(early)
    assert drawn != sorted(drawn) == list(range(20))
    assert positions(late) == [20, 21, 22]


def test_joining_again_before_the_opening_draws_no_new_lot():
    sale = make_queue(starts_at=in_seconds(STEP))
    [buyer] = line_up(1)
    lots = partial(state_redis().zrange, line.keys(sale.id)[0], 0, -1, withscores=True)
    before = lots()
    line.ask(current_availability("drop"), buyer.pk, join=True)
    assert lots() == before


def test_five_tabs_joining_at_once_get_one_place():
    make_queue()
    line_up(3)
    buyer = make_buyer()
    assert {place.position for place in race([partial(join, buyer)] * 5)} == {3}
    assert positions(line_up(1)) == [4]  # Another account does get another place.
    assert join(buyer).position == 3


def test_the_estimate_follows_the_rate_and_is_withheld_while_the_door_stands_still():
    make_queue()
    last = line_up(4)[-1]
    assert place_of(last).estimate == pytest.approx(3 * STEP, abs=200)
    change_sale(paused=True)
    assert (place_of(last).position, place_of(last).estimate) == (3, None)


def fill(sale, count):
    state_redis().zadd(line.keys(sale.id)[0], {number: number / (count + 1) for number in range(1, count + 1)})


@pytest.mark.parametrize("opens_in", [0, STEP])
def test_ten_thousand_who_ask_as_told_stay_within_the_budget(settings, opens_in):
    fill(make_queue(starts_at=in_seconds(opens_in), queue_rate=100, paused=True), 10_000)
    availability = current_availability("drop")
    sample = [line.ask(availability, shopper, polls=True).retry_after for shopper in range(10, 10_000, 20)]
    assert sample == sorted(sample)
    assert 0.8 < sum(20 / seconds for seconds in sample) / settings.QUEUE_ASKS_PER_SECOND < 1


def test_the_front_of_the_draw_is_told_to_come_back_first():
    fill(make_queue(starts_at=in_seconds(300)), 100_000)
    availability = current_availability("drop")
    front, back = (line.ask(availability, shopper, polls=True).retry_after for shopper in (1, 100_000))
    assert front <= 305 < 600 < back


def test_one_ask_lets_in_a_bounded_number_and_the_next_goes_on():
    sale = make_queue(stock=5000, queue_rate=10, paused=True)
    fill(sale, 2000)
    change_sale(paused=False)
    line.advance(current_availability("drop"))
    pass_time(STEP)
    availability = current_availability("drop")
    assert [line.ask(availability, 2000).position for _ in range(4)] == [1499, 999, 499, 0]


def public_queue():
    clock.tick("drop")
    return Client().get("/api/v1/sales/drop").json()["queue"]


def test_a_ticket_and_the_public_numbers_give_the_position_as_people_leave_and_come_back():
    make_queue(stock=1, queue_rate=100_000)
    gone, *_, last = line_up(5)
    ticket = place_of(last).ticket
    for step, position in [(lambda: None, 4), (lambda: wait(41), 3), (lambda: place_of(gone), 4)]:
        step()
        queue = public_queue()
        assert ticket - queue["serving"] + queue["back"] == place_of(last).position == position
    assert (queue["status"], place_of(gone).ticket) == ("all_kept", None)


def test_the_published_draw_turns_each_lot_into_its_ticket(client):
    make_queue(starts_at=in_seconds(STEP))
    early = line_up(30)
    lots = {buyer: place_of(buyer).lot for buyer in early}
    assert client.get("/sales/drop/queue/draw/0/").status_code == 404
    pass_time(3 * STEP)
    assert public_queue()["serving"] == 3
    for buyer, lot in lots.items():
        part = client.get(f"/sales/drop/queue/draw/{int(float(lot) * 100)}/").json()
        found = part["first"] + part["lots"].index(lot) if lot in part["lots"] else None
        assert found == place_of(buyer).ticket
    assert {client.get(f"/sales/drop/queue/draw/{part}/").status_code for part in ("100", "007")} == {404}


def test_putting_off_a_sale_that_has_opened_lets_no_lot_pass_those_in_line():
    make_queue()
    waiting = line_up(3)[1:]
    change_sale(starts_at=in_seconds(STEP))
    assert positions(waiting + line_up(2)) == [1, 2, 3, 4]
    assert not public_queue()["draws"]


def test_the_clock_leaves_a_queue_alone_once_it_is_empty_or_its_sale_is_over():
    make_queue()
    for end in (partial(pass_time, STEP), partial(change_sale, ends_at=timezone.now())):
        line_up(1)
        assert state_redis().smembers(line.MOVING) == {b"drop"}
        end()
        clock.tick("drop")
        assert not state_redis().exists(line.MOVING)


def test_a_queue_outlives_the_wait_for_its_opening_but_not_for_ever():
    week = 7 * 24 * 60 * 60
    sale = make_queue(starts_at=in_seconds(week))
    line_up(1)
    assert week < state_redis().ttl(line.keys(sale.id)[0]) < 2 * week
