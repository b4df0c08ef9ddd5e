from contextlib import suppress
from datetime import timedelta
from threading import Barrier, BrokenBarrierError

import pytest
from django.utils import timezone

from shop.orders.models import Address, Order
from shop.payments import starting
from shop.pricing import discounts
from shop.pricing.models import CodeUse, DiscountCode
from tests.support.api import problem
from tests.support.paying import lapse, state_of
from tests.support.racing import outcomes, race
from tests.support.selling import differences, make_sale, run_out_of_time

from .buyers import TEXAS, Buyer

USED_UP = (409, "code_used_up")


@pytest.fixture(autouse=True)
def sale(till):
    return make_sale(stock=20, limit=None, shipping_fee=500)


def make_code(**terms):
    return DiscountCode.objects.create(code="Save 10", **{"percent": 10} | terms)


@pytest.mark.parametrize(
    ("terms", "discount"),
    [
        ({"percent": "12.5"}, 250),
        ({"percent": None, "amount": 300}, 300),
        ({"percent": None, "amount": 9999}, 2000),
        ({"percent": None, "free_shipping": True}, 500),
        ({"free_shipping": True}, 700),
    ],
)
def test_a_code_takes_off_what_it_says_however_it_is_typed(till, terms, discount):
    make_code(**terms)
    buyer = Buyer(2).pay(till, discount_code=" sa ve\u00a0\uff110\u200b\n")
    assert buyer.figures() == (500, discount, 0, 2500 - discount)
    assert (till.kept(buyer.order), differences()) == (2500 - discount, [])


def test_a_code_that_leaves_nothing_to_pay_needs_no_gateway(till):
    make_code(percent=100, free_shipping=True)
    buyer = Buyer()
    earlier = till.charge(buyer.page())
    assert buyer.start(discount_code="save10").json()["url"].endswith(buyer.order.get_absolute_url())
    till.tell(earlier)
    assert (state_of(buyer.order)[0], till.kept(buyer.order), differences()) == ("paid", 0, [])


def test_a_code_is_good_only_in_its_time_and_its_sale_and_a_refusal_changes_nothing():
    now, hour, buyer = timezone.now(), timedelta(hours=1), Buyer()
    DiscountCode.objects.create(code="SOON", percent=5, starts_at=now + hour)
    DiscountCode.objects.create(code="OVER", percent=5, ends_at=now - hour)
    DiscountCode.objects.create(code="THEIRS", percent=5, sale=make_sale("other", stock={"B": 1}))
    for text, says in {"soon": "no such", "over": "expired", "theirs": "no such", "a\0'%": "no such"}.items():
        refused = buyer.start(discount_code=text)
        assert (problem(refused), says in refused.json()["errors"]["discount_code"]) == ((422, "invalid"), True)
    assert not Address.objects.exists()


def test_an_order_keeps_its_code_until_it_is_taken_off():
    make_code(max_uses=1)
    buyer = Buyer()
    page = buyer.page(discount_code="SAVE10")
    DiscountCode.objects.update(ends_at=timezone.now())
    assert buyer.page() == buyer.page(discount_code="save10") == page
    DiscountCode.objects.update(ends_at=None)
    assert problem(Buyer().start(discount_code="SAVE10")) == USED_UP
    assert buyer.page(discount_code="").amount == 1500
    assert Buyer().page(discount_code="SAVE10").amount == 1400


@pytest.mark.parametrize("ending", ["cancel", "clock", "sweep"])
@pytest.mark.parametrize("limit", ["max_uses", "uses_per_customer"])
def test_a_use_comes_back_when_its_hold_ends_and_not_when_it_is_paid(till, limit, ending):
    make_code(**{"uses_per_customer": None, limit: 1})
    first = Buyer()
    second, third = (Buyer(client=first.client if limit == "uses_per_customer" else None) for _ in range(2))
    first.page(discount_code="SAVE10")
    assert problem(second.start(discount_code="SAVE10")) == USED_UP
    {"cancel": lambda _: first.post("cancel"), "clock": run_out_of_time, "sweep": lapse}[ending](first.order)
    second.pay(till, discount_code="SAVE10")
    run_out_of_time(second.order)
    assert problem(third.start(discount_code="SAVE10")) == USED_UP


@pytest.mark.parametrize("ending", [run_out_of_time, lapse])
@pytest.mark.parametrize("was_given_away", [True, False])
def test_late_money_keeps_its_discount_only_if_the_use_is_still_there(till, ending, was_given_away):
    make_code(max_uses=1)
    late = Buyer()
    page = till.charge(late.page(discount_code="SAVE10"))
    ending(late.order)
    if was_given_away:
        Buyer().pay(till, discount_code="SAVE10")
    till.tell(page)
    state_of(late.order)
    assert till.kept(late.order) == (0 if was_given_away else 1400)
    assert (Order.objects.filter(status="paid").count(), differences()) == (1, [])
    assert problem(Buyer().start(discount_code="SAVE10")) == USED_UP


def race_for_a_use(monkeypatch, buyers):
    """Each waits a moment between counting the uses and taking one, for the others to have counted too."""
    counted, save = Barrier(len(buyers)), CodeUse.save

    def save_together(*args, **kwargs):
        with suppress(BrokenBarrierError):
            counted.wait(timeout=1.5)
        save(*args, **kwargs)

    monkeypatch.setattr(CodeUse, "save", save_together)
    steps = [
        lambda buyer=buyer: starting.start_payment(buyer.order, Address(**TEXAS), discount_code="SAVE10")
        for buyer in buyers
    ]
    return outcomes(race(steps))


@pytest.mark.parametrize("is_locked", [True, False], ids=["locked", "control"])
def test_the_last_use_goes_to_one_of_several_buyers(monkeypatch, is_locked):
    make_code(max_uses=1)
    if not is_locked:
        monkeypatch.setattr(discounts, "_lock", lambda code: None)
    got = race_for_a_use(monkeypatch, [Buyer() for _ in range(3)])
    assert got == ({"ok": 1, "code_used_up": 2} if is_locked else {"ok": 3})
    assert Order.objects.filter(total=1400).count() == got["ok"]


@pytest.mark.parametrize("is_locked", [True, False], ids=["locked", "control"])
def test_a_customer_with_two_tabs_gets_one_use(monkeypatch, is_locked):
    make_code(uses_per_customer=1)
    if not is_locked:
        monkeypatch.setattr(starting, "lock_order", lambda order_id: Order.objects.get(id=order_id))
    first = Buyer()
    got = race_for_a_use(monkeypatch, [first, Buyer(client=first.client)])
    assert got == ({"ok": 1, "code_used_up": 1} if is_locked else {"ok": 2})


def test_wrong_codes_are_rate_limited_over_the_page_and_the_api_and_right_ones_are_not(settings, client):
    settings.RATE_LIMITS = True
    make_code(uses_per_customer=None)
    buyer = Buyer()
    client.force_login(buyer.client.user)

    def apply(text):
        return client.post(buyer.order.get_absolute_url(), {"discount_code": text, "update": ""}).text

    assert all("Discount (SAVE10)" in apply("save10") for _ in range(12))
    assert all("no such code" in apply(f"guess{number}") for number in range(5))
    assert [buyer.start(discount_code=f"guess{number}").status_code for number in range(6)] == [422] * 5 + [429]
    assert ("too many tries" in apply("save10"), buyer.start(discount_code="save10").status_code) == (True, 429)
    assert buyer.start().status_code == Buyer().start(discount_code="save10").status_code == 200
