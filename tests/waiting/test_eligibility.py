from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db.models import F

from shop.accounts.models import User
from shop.checkout.strategies import STRATEGIES
from shop.infra.refusals import NotSignedIn
from shop.orders.models import Order
from shop.orders.steps import cancel_order
from shop.waiting.refusals import EmailNotVerified, NotAdmitted, TooManyLapses
from tests.support.selling import buy, make_buyer, make_sale, run_out_of_time, stock_of

from .crowd import SLOW, STEP, change_sale, join, line_up, make_queue, pass_time, place_of


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_buying_needs_a_verified_email(settings, strategy):
    settings.CHECKOUT_STRATEGY = strategy
    make_sale(stock=1)
    buyer = make_buyer()
    EmailAddress.objects.update(verified=False)
    with pytest.raises(EmailNotVerified):
        buy(buyer)
    assert stock_of() == (1, 0, 0)


def test_joining_needs_a_verified_email_and_an_active_account():
    make_queue()
    unverified, closed = User.objects.create_user("new@example.com"), make_buyer()
    User.objects.filter(pk=closed.pk).update(is_active=False)
    for buyer, refusal in [(unverified, EmailNotVerified), (closed, NotSignedIn)]:
        with pytest.raises(refusal):
            join(buyer)
        assert place_of(buyer).state == "outside"


def let_lapse(buyer, times):
    for number in range(times):
        run_out_of_time(buy(buyer, key=str(number)))


def test_three_lapsed_holds_bar_a_customer_from_that_sale_alone():
    make_sale(stock=5)
    make_sale("other", stock={"B": 1})
    buyer = make_buyer()
    let_lapse(buyer, 3)
    with pytest.raises(TooManyLapses):
        buy(buyer)
    assert buy(buyer, key="2").current_status == "expired"  # A replay still comes first.
    assert buy(buyer, {"B": 1}, sale="other").status == buy(make_buyer()).status == "held"
    change_sale(queue_rate=SLOW)
    with pytest.raises(TooManyLapses):
        join(buyer)


def test_a_lapse_is_forgotten_after_a_day():
    make_sale(stock=5)
    buyer = make_buyer()
    let_lapse(buyer, 3)
    Order.objects.update(expires_at=F("expires_at") - timedelta(days=1))
    assert buy(buyer).status == "held"


def test_a_sale_can_allow_any_number_of_lapses():
    make_sale(stock=1, lapse_limit=None)
    buyer = make_buyer()
    let_lapse(buyer, 4)
    assert buy(buyer).status == "held"


def test_a_prompt_cancel_or_a_payment_that_came_late_is_no_lapse():
    make_sale(stock=1, lapse_limit=1)
    buyer = make_buyer()
    cancelled = cancel_order(order_id=buy(buyer).id, customer_id=buyer.pk)
    run_out_of_time(cancelled, paid_late := buy(buyer))
    Order.objects.filter(id=paid_late.id).update(payment_status="refunded")
    assert buy(buyer).status == "held"


def test_in_a_waiting_room_cancelling_at_the_last_moment_does_not_keep_the_unit():
    make_queue(stock=1)
    hoarder, next_in_line = line_up(2)
    order = buy(hoarder)
    pass_time(STEP)
    cancel_order(order_id=order.id, customer_id=hoarder.pk)
    with pytest.raises(NotAdmitted):
        buy(hoarder)
    assert buy(next_in_line).status == "held"
