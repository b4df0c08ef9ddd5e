from datetime import timedelta

import pytest
from django.utils import timezone

from shop.accounts.models import User
from shop.orders.steps import cancel_order
from shop.waiting.refusals import NotAdmitted
from tests.support.forms import form_of
from tests.support.selling import buy, run_out_of_time

from .crowd import SLOW, STEP, change_sale, join, line_up, make_queue, pass_time, place_of, positions


@pytest.fixture
def staff_sets(client):
    client.force_login(User.objects.create_superuser("staff@example.com"))

    def save(sale, **terms):
        page = f"/admin/sales/sale/{sale.id}/change/"
        assert client.post(page, form_of(client.get(page)) | terms).status_code == 302

    return save


def test_the_clock_admits_at_the_rate_with_nobody_asking():
    make_queue()
    waiting = line_up(6)[1:]
    assert positions(waiting) == [1, 2, 3, 4, 5]
    pass_time(3 * STEP)
    assert positions(waiting) == [0, 0, 0, 1, 2]


def test_admission_counts_from_the_opening():
    make_queue(starts_at=timezone.now() + timedelta(seconds=10 * STEP))
    early = line_up(5)
    pass_time(12 * STEP)
    assert sorted(positions(early)) == [0, 0, 0, 1, 2]


def test_a_new_rate_counts_from_when_staff_set_it(staff_sets):
    sale = make_queue()
    last = line_up(11)[-1]
    pass_time(STEP)
    staff_sets(sale, queue_rate=3 * SLOW)
    pass_time(STEP)
    assert place_of(last).position == 10 - 1 - 3


def test_no_admissions_pile_up_while_nobody_waits():
    make_queue()
    line_up(1)
    pass_time(50 * STEP)
    assert positions(line_up(3)) == [0, 1, 2]


def test_no_admissions_pile_up_during_a_pause_in_which_nobody_asks(staff_sets):
    sale = make_queue()
    waiting = line_up(4)[1:]
    staff_sets(sale, paused="on")
    pass_time(50 * STEP)
    change_sale(paused=False)
    assert positions(waiting) == [0, 1, 2]


@pytest.mark.parametrize("ending", ["cancelled", "lapsed"])
def test_nobody_is_admitted_while_all_is_held_and_a_returned_unit_goes_to_the_next_in_line(ending):
    make_queue(stock=1)
    first, *waiting = line_up(4)
    order = buy(first)
    pass_time(50 * STEP)
    if ending == "cancelled":
        assert positions(waiting) == [1, 2, 3]
        cancel_order(order_id=order.id, customer_id=first.pk)
    else:
        run_out_of_time(order)  # With no worker, and nobody has asked meanwhile.
    assert positions(waiting) == [0, 1, 2]
    with pytest.raises(NotAdmitted):
        buy(waiting[1])
    assert buy(waiting[0]).status == "held"


def test_turns_of_shoppers_who_never_show_up_lapse_and_the_queue_moves_on():
    make_queue(stock=1)
    absent, second, third = line_up(3)
    pass_time(STEP)
    assert [place_of(buyer).state for buyer in (absent, second, third)] == ["turn_over", "admitted", "waiting"]
    with pytest.raises(NotAdmitted):
        buy(absent)
    assert join(absent).position == 2
    assert buy(second).status == "held"


def test_joining_again_does_not_lengthen_a_turn():
    make_queue(turn_seconds=600)
    [buyer] = line_up(1)
    pass_time(400)
    assert 0 < join(buyer).turn_left <= 200


def test_nobody_is_passed_over_for_asking_as_told(settings):
    settings.QUEUE_ASKS_PER_SECOND = SLOW  # As in a vast crowd, asks are much further apart than a turn is long.
    make_queue(stock=1)
    _, second, third = line_up(3)
    told = place_of(second, polls=True).retry_after
    assert told > 2 * STEP
    for seconds in (STEP, told - STEP):
        pass_time(seconds)
        assert place_of(third).position == 1
    assert place_of(second).turn_left == 120
