import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from shop.accounts.erasing import erase_customer, export_customer
from shop.accounts.models import User
from shop.catalog.models import Product
from shop.demo.sales import put_up
from shop.eligibility.rules import NotAllowed, Step
from shop.entries import entering
from shop.entries.models import Entry
from shop.entries.refusals import AlreadyEntered, AlreadySettled, InStock, NoLine
from shop.infra.refusals import Refusal, Unavailable
from shop.inventory.models import Stock
from shop.orders.models import Order
from shop.orders.refusals import WrongState
from shop.orders.steps import cancel_hold
from shop.payments.refunding import refund_order
from shop.sales.models import Offer, Sale
from tests.support.paying import lapse
from tests.support.people import confirmed_user, mail_to
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale, run_out_of_time, stock_of

from .lines import cancel, change_sale, enter, make_list, order_of, restock, run_job, states


def positions(entries):
    return [entering.standing_of(Entry.objects.get(pk=entry.pk)).position for entry in entries]


def test_a_unit_goes_down_the_list_by_a_cancel_a_lapse_and_a_refund(till):
    hold, entries = make_list(waiting=4, offer_seconds=7200)
    assert positions(entries) == [1, 2, 3, 4]
    cancel(hold)
    run_job()
    first = order_of(entries[0])
    assert first.expires_at - first.created_at == timedelta(hours=2)
    (sent,) = mail_to(first.customer.email)
    assert "It is your turn for Product A" in sent.subject
    assert first.get_absolute_url() in sent.body
    assert first.get_absolute_url() in sent.alternatives[0].content

    run_out_of_time(first)
    run_job()
    till.pay(second := order_of(entries[1]))
    run_job()
    assert (stock_of(), positions(entries[2:])) == ((0, 0, 1), [1, 2])

    refund_order(order_id=second.id, restock=True)
    assert stock_of() == (0, 1, 0)
    run_job()
    assert (states(entries), differences()) == (["offered"] * 3 + ["waiting"], [])


def test_a_restock_keeps_one_for_each_in_line_and_sells_the_rest():
    _, entries = make_list(waiting=2)
    restock(5)
    assert stock_of() == (3, 3, 0)
    entering.leave(entries[0])
    assert (stock_of(), differences()) == ((4, 2, 0), [])
    restock(-5)
    run_job()
    assert (stock_of(), states(entries), differences()) == ((0, 1, 0), ["left", "waiting"], [])


def test_code_that_puts_a_unit_on_sale_past_the_line_is_stopped_by_postgresql():
    make_list(waiting=1)
    with pytest.raises(IntegrityError, match="stock_goes_to_the_line_first"):
        Stock.objects.update(available=1)


def refuse_the_banned(attempt):
    if attempt.step == Step.ORDER and attempt.customer.language == "banned":
        raise NotAllowed


def cannot_say(attempt):
    raise Unavailable


def test_whoever_cannot_order_is_passed_over(settings):
    settings.BUYING_RULES = [f"{__name__}.refuse_the_banned"]
    hold, entries = make_list(waiting=5)
    at_limit, inactive, erased, banned, _ = (entry.customer for entry in entries)
    put_up(Sale.objects.get(), Product.objects.get(), sku="L", price=1, list_price=1, units=1)
    change_sale(name="Two sizes")
    buy(confirmed_user(at_limit.email.replace("@", "+alias@")), {"L": 1})
    User.objects.filter(pk=inactive.pk).update(is_active=False)
    User.objects.filter(pk=banned.pk).update(language="banned")
    erase_customer(erased.pk)
    cancel(hold)
    run_job()
    assert (states(entries), differences()) == (["passed_over"] * 4 + ["offered"], [])
    assert "reached this sale's limit" in mail_to(at_limit.email)[0].body
    assert mail_to(inactive.email) == mail_to(erased.email) == []


def test_a_rule_that_cannot_answer_costs_nobody_their_place(settings):
    hold, entries = make_list(waiting=1)
    cancel(hold)
    settings.BUYING_RULES = [f"{__name__}.cannot_say"]
    run_job()
    assert states(entries) == ["waiting"]
    with pytest.raises(Unavailable):
        enter(make_buyer())


def test_two_entrants_who_have_become_aliases_get_one_unit():
    _, entries = make_list(waiting=3)
    User.objects.filter(pk=entries[1].customer_id).update(email=entries[0].customer.email.replace("@", "+2@"))
    restock(2)
    run_job()
    assert states(entries) == ["offered", "passed_over", "offered"]


def test_only_an_offer_that_is_gone_in_a_sale_with_a_list_can_be_waited_for():
    make_sale(stock=1)
    with pytest.raises(NoLine):
        enter(make_buyer())
    change_sale(has_waitlist=True)
    with pytest.raises(InStock):
        enter(make_buyer())
    buy(make_buyer())
    enter(confirmed_user("bo@example.com"))
    with pytest.raises(AlreadyEntered):
        enter(confirmed_user("bo+2@example.com"))
    assert Entry.objects.count() == 1


def test_joining_again_after_a_lapse_is_at_the_back():
    hold, (first, second, third) = make_list(waiting=3)
    cancel(hold)
    run_job()
    assert enter(first.customer) == first
    lapse(order_of(first))
    assert positions([second, third, enter(first.customer)]) == [1, 2, 3]


def test_a_paused_sale_or_a_draft_keeps_its_units_and_offers_none():
    hold, entries = make_list(waiting=1)
    cancel(hold)
    for stopped in ({"paused": True}, {"paused": False, "published_at": None}):
        change_sale(**stopped)
        run_job()
        assert (states(entries), stock_of()) == (["waiting"], (0, 1, 0))
    change_sale(published_at=timezone.now())
    run_job()
    assert states(entries) == ["offered"]


@pytest.mark.parametrize("ending", ["ended", "no list", "withdrawn"])
def test_when_a_list_ends_everyone_is_told_once_and_its_units_are_let_go(ending):
    hold, entries = make_list(waiting=2)
    cancel(hold)
    if ending == "withdrawn":
        Offer.objects.update(withdrawn_at=timezone.now())
    else:
        change_sale(**{"ends_at": timezone.now()} if ending == "ended" else {"has_waitlist": False})
    run_job()
    run_job()
    assert (states(entries), stock_of(), differences()) == (["closed"] * 2, (1, 0, 0), [])
    why = "withdrawn from the sale" if ending == "withdrawn" else "closed before your turn"
    assert [why in sent.body for sent in mail_to(entries[1].customer.email)] == [True]


def test_staff_cancel_a_hold_and_remove_an_entry():
    hold, (removed, next_one) = make_list(waiting=2)
    entering.remove_entry(entry_id=removed.pk)
    cancel_hold(order_id=hold.id)
    run_job()
    assert (states([removed, next_one]), differences()) == (["removed", "offered"], [])
    assert Order.objects.get(pk=hold.pk).given_up_at is None
    assert "The shop has cancelled this order" in mail_to(hold.customer.email)[0].body
    assert "The shop has cancelled your entry" in mail_to(removed.customer.email)[0].body
    with pytest.raises(NotAllowed):
        enter(removed.customer)
    with pytest.raises(AlreadySettled):
        entering.remove_entry(entry_id=next_one.pk)
    with pytest.raises(WrongState):
        cancel_hold(order_id=hold.id)


def test_an_entry_is_in_the_download():
    _, (entry,) = make_list(waiting=1)
    (exported,) = export_customer(entry.customer)["entries"]
    assert (exported["sale_name"], exported["sku"], exported["state"]) == ("Drop", "A", "waiting")


def test_the_audit_sees_a_jumped_line_a_strangers_hold_and_units_kept_for_nobody():
    hold, (first, second) = make_list(waiting=2)
    Entry.objects.filter(pk=second.pk).update(state="offered", order=hold)
    Stock.objects.update(waiting=1, kept=2)
    said = " ".join(differences())
    assert f"entry {second.pk} was offered a unit while entry {first.pk} waits" in said
    assert f"entry {second.pk}: its offer is not a hold of its own" in said
    assert "stock says 2 kept for the line, the recount says 1" in said


def test_any_run_of_steps_adds_up_and_sells_nothing_past_the_line():
    make_sale(stock=2, has_waitlist=True, lapse_limit=None)
    dice, people = random.Random(7), make_buyers(8)

    def any_of(rows, step):
        if rows := list(rows):
            step(dice.choice(rows))

    def try_to_buy(buyer):
        before = Stock.objects.get()
        buy(buyer)
        assert before.kept == before.waiting

    steps = [
        *[lambda: any_of(people, enter)] * 4,
        *[lambda: any_of(people, try_to_buy)] * 2,
        lambda: any_of(Entry.objects.waiting(), entering.leave),
        lambda: any_of(Order.objects.held().order_by("created_at"), dice.choice([cancel, lapse])),
        lambda: restock(dice.choice([1, -1])),
        run_job,
    ]
    for number in range(120):
        with suppress(Refusal):
            dice.choice(steps)()
        assert number % 10 or differences() == []
    assert set(Entry.objects.values_list("state", flat=True)) >= {"offered", "left"}
    assert differences() == []
