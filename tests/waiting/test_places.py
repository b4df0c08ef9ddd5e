from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from shop.infra.redis import state_redis
from shop.snapshots.reading import current_availability
from shop.waiting import line
from tests.support.racing import race
from tests.support.selling import make_buyer

from .crowd import STEP, change_sale, join, line_up, make_queue, pass_time, place_of, positions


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
    sample = [line.ask(availability, shopper).retry_after for shopper in range(10, 10_000, 20)]
    assert sample == sorted(sample)
    assert 0.8 < sum(20 / seconds for seconds in sample) / settings.QUEUE_ASKS_PER_SECOND < 1


def test_the_front_of_the_draw_is_told_to_come_back_first():
    fill(make_queue(starts_at=in_seconds(300)), 100_000)
    availability = current_availability("drop")
    front, back = (line.ask(availability, shopper).retry_after for shopper in (1, 100_000))
    assert front <= 305 < 600 < back


def test_one_ask_lets_in_a_bounded_number_and_the_next_goes_on():
    sale = make_queue(queue_rate=1, paused=True)
    fill(sale, 1000)
    change_sale(paused=False)
    line.advance(current_availability("drop"))
    pass_time(STEP)
    availability = current_availability("drop")
    assert [line.ask(availability, 1000).position for _ in range(5)] == [799, 599, 399, 199, 0]


def test_a_queue_outlives_the_wait_for_its_opening_but_not_for_ever():
    week = 7 * 24 * 60 * 60
    sale = make_queue(starts_at=in_seconds(week))
    line_up(1)
    assert week < state_redis().ttl(line.keys(sale.id)[0]) < 2 * week
