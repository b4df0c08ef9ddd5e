"""Each race runs under every strategy, and then its control takes the guard away."""

from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, OperationalError, transaction
from django.utils import timezone

from shop.catalog.models import Product
from shop.demo.sales import put_up
from shop.entries import closing, drawing, entering, locks, offering
from shop.entries.advancing import advance
from shop.entries.models import Draw, Entry
from shop.inventory.models import Stock
from shop.inventory.moving import adjust_stock, change_line
from shop.orders import steps
from shop.orders.models import Order
from shop.sales.models import Offer, Sale
from shop.snapshots.reading import read_snapshot
from tests.support.paying import lapse, state_of
from tests.support.people import confirmed_user
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale, run_out_of_time, stock_of

from .lines import (
    cancel,
    change_sale,
    close_entries,
    enter,
    make_list,
    make_raffle,
    order_of,
    restock,
    rival_at,
    run_job,
    states,
)


def without(monkeypatch, owner, *names):
    for name in names:
        monkeypatch.setattr(owner, name, lambda *args, **kwargs: True)


def passers_by(count=4):
    return [partial(buy, buyer) for buyer in make_buyers(count)]


def found(words):
    return any(words in difference for difference in differences())


def units_come_back_in_a_crowd():
    """By a cancel, a restock and a lapse, with no worker. Returns the entries, and how many passers-by won."""
    make_sale(stock=2, has_waitlist=True)
    cancelled, lapsed = map(buy, make_buyers(2))
    entries = [enter(buyer) for buyer in make_buyers(4)]
    run_out_of_time(lapsed)
    during = race([partial(cancel, cancelled), partial(restock, 1), *passers_by()])[2:]
    return entries, outcomes(during + race(passers_by()))["ok"]


def test_units_that_come_back_go_to_the_line_and_never_to_a_passer_by(strategy):
    entries, won = units_come_back_in_a_crowd()
    assert (won, differences()) == (0, [])
    run_job()
    assert states(entries) == ["offered"] * 3 + ["waiting"]
    assert (stock_of(), differences()) == ((0, 3, 0), [])


def test_control_a_line_that_stock_does_not_count_loses_its_units(strategy, monkeypatch):
    without(monkeypatch, entering, "change_line")
    assert units_come_back_in_a_crowd()[1] == 3
    assert found("stock says 0 in line, the recount says 4")


@pytest.mark.parametrize(("is_counted", "outcome"), [(True, ("expired", "refunded")), (False, ("paid", "paid"))])
def test_a_late_payment_loses_to_the_line_and_its_control_does_not(till, monkeypatch, is_counted, outcome):
    if not is_counted:
        without(monkeypatch, entering, "change_line")
    order, _ = make_list(waiting=1)
    payment = till.charge(till.start(order))
    lapse(order)
    till.tell(payment)
    assert state_of(order) == outcome
    assert (differences() == []) == is_counted


@pytest.mark.parametrize("stop", [close_entries, lambda: Offer.objects.update(withdrawn_at=timezone.now())])
def test_a_late_payment_cannot_take_from_a_raffle_that_has_yet_to_draw_nor_from_a_withdrawn_offer(till, stop):
    make_sale(stock=1)
    payment = till.charge(till.start(order := buy(make_buyer())))
    lapse(order)
    stop()
    till.tell(payment)
    assert (state_of(order), stock_of()) == (("expired", "refunded"), (1, 0, 0))


def buying_around_the_draw(monkeypatch):
    """Before entries close, before the draw, in the middle of it, and before the winners have their holds."""
    sale = make_raffle(stock=2, entrants=2)
    results = race(passers_by(1))
    close_entries()
    results += race(passers_by(1))
    with rival_at(monkeypatch, drawing, "change_line", *passers_by(1)) as during:
        drawing.draw(sale)
    return outcomes(results + during + race(passers_by(1)))


def test_a_raffles_units_are_at_no_moment_for_public_sale(strategy, monkeypatch):
    assert buying_around_the_draw(monkeypatch) == {"not_open": 3, "all_held": 1}
    run_job()
    assert (Order.objects.exclude(entry=None).count(), differences()) == (2, [])


def test_control_a_draw_that_keeps_nothing_lets_the_public_in(strategy, monkeypatch):
    without(monkeypatch, drawing, "change_line")
    assert buying_around_the_draw(monkeypatch)["ok"] == 1


def test_many_workers_draw_once_and_offer_each_unit_once(strategy):
    sale = make_raffle(stock=3, entrants=6)
    close_entries()
    assert race([partial(drawing.draw, sale)] * 6).count(True) == 1
    race([partial(advance, sale.pk)] * 6 + passers_by())
    assert sorted(Order.objects.values_list("entry__place", flat=True)) == [1, 2, 3]
    assert (Draw.objects.get().count, differences()) == (6, [])


def test_control_without_the_lock_a_second_draw_begins_and_only_the_lists_key_stops_it(strategy, monkeypatch):
    sale = make_raffle(entrants=1)
    close_entries()
    without(monkeypatch, locks, "try_to_advance")
    with pytest.raises(IntegrityError), rival_at(monkeypatch, locks, "close_entries", partial(drawing.draw, sale)):
        drawing.draw(sale)


def entering_at_the_last_moment(monkeypatch):
    sale = make_raffle(entrants=1)
    with rival_at(monkeypatch, Entry, "save", lambda: close_entries() or drawing.draw(sale)):
        return enter(make_buyer())


def test_an_entry_that_is_accepted_as_the_draw_begins_is_drawn(strategy, monkeypatch):
    assert states([entering_at_the_last_moment(monkeypatch)]) == ["waiting"]
    assert (Draw.objects.get().count, differences()) == (2, [])


def test_control_a_draw_that_does_not_wait_leaves_it_out(strategy, monkeypatch):
    without(monkeypatch, locks, "hold_off_draw")
    entering_at_the_last_moment(monkeypatch)
    assert found("1 entries were left out of the draw")


def aliases_enter_together(monkeypatch):
    make_raffle()
    one, other = confirmed_user("ann.lee@gmail.com"), confirmed_user("annlee+2@gmail.com")
    with rival_at(monkeypatch, Entry, "save", partial(enter, other)) as results:
        enter(one)
    return outcomes(results)


def test_two_aliases_at_once_get_one_entry(strategy, monkeypatch):
    assert aliases_enter_together(monkeypatch) == {"already_entered": 1}


def test_control_without_their_accounts_locked_both_enter(strategy, monkeypatch):
    without(monkeypatch, entering, "wait_for_orders_in_flight")
    assert aliases_enter_together(monkeypatch) == {"ok": 1}


def buying_another_size_while_offered_one(monkeypatch):
    hold, (entry,) = make_list(waiting=1)
    put_up(Sale.objects.get(), Product.objects.get(), sku="L", price=1, list_price=1, units=1)
    cancel(hold)
    with rival_at(monkeypatch, offering, "_hold", partial(buy, entry.customer, {"L": 1})) as results:
        run_job()
    return outcomes(results)


def test_an_offer_and_an_order_of_their_own_share_the_limit(strategy, monkeypatch):
    assert (buying_another_size_while_offered_one(monkeypatch), differences()) == ({"limit_reached": 1}, [])


def test_control_an_offer_that_locks_no_account_passes_the_limit(strategy, monkeypatch):
    without(monkeypatch, offering, "_lock_accounts")
    buying_another_size_while_offered_one(monkeypatch)
    assert found("over the limit")


def leaving_while_offered(monkeypatch):
    hold, entries = make_list(waiting=2)
    cancel(hold)
    with rival_at(monkeypatch, offering, "_hold", partial(entering.leave, entries[0])) as results:
        run_job()
    return results[0].state


def test_one_who_leaves_as_their_turn_comes_is_told_of_the_offer(strategy, monkeypatch):
    assert (leaving_while_offered(monkeypatch), differences()) == ("offered", [])


def test_control_without_the_lock_they_are_counted_out_twice(strategy, monkeypatch):
    without(monkeypatch, offering, "_lock_accounts")
    assert leaving_while_offered(monkeypatch) == "over"
    assert found("stock says 0 in line, the recount says 1")


def restocking_as_the_raffle_ends(monkeypatch):
    make_raffle(stock=0, entrants=1)
    close_entries()
    with rival_at(monkeypatch, closing, "_close", partial(restock, 1)):
        run_job()
    return Entry.objects.get()


def test_a_unit_that_comes_back_as_a_raffle_ends_still_goes_to_an_entrant(strategy, monkeypatch):
    entry = restocking_as_the_raffle_ends(monkeypatch)
    assert outcomes(race(passers_by(1))) == {"all_held": 1}
    run_job()
    assert (order_of(entry).status, differences()) == ("held", [])


def test_control_closing_on_what_it_first_saw_gives_it_to_the_public(strategy, monkeypatch):
    monkeypatch.setattr(closing, "whose_wait_is_over", lambda stock: closing.Q())
    assert restocking_as_the_raffle_ends(monkeypatch).state == "closed"
    assert outcomes(race(passers_by(1))) == {"ok": 1}


def test_two_taps_on_join_take_one_place():
    make_list(waiting=0)
    assert len({entry.pk for entry in race([partial(enter, make_buyer())] * 4)}) == 1
    assert Stock.objects.get().waiting == 1


def test_a_pause_that_the_snapshot_has_not_seen_stops_offers(monkeypatch):
    hold, entries = make_list(waiting=1)
    cancel(hold)
    with rival_at(monkeypatch, locks, "try_to_advance", partial(change_sale, paused=True)):
        run_job()
    assert states(entries) == ["waiting"]


@pytest.mark.parametrize("control", [False, True])
def test_two_aliases_whose_payments_come_late_at_once_get_one_share(till, monkeypatch, control):
    make_sale(stock=2)
    payments = []
    for email in ("an@example.com", "an+1@example.com"):
        payments.append(till.charge(till.start(order := buy(confirmed_user(email, password=None)))))
        lapse(order)
    if control:
        without(monkeypatch, steps, "_wait_for_other_late_payments")
    with rival_at(monkeypatch, steps, "move_units", partial(till.tell, payments[1])):
        till.tell(payments[0])
    assert Order.objects.filter(status="paid").count() == (2 if control else 1)
    assert control or differences() == []


def rename_and_restock():
    """As one save of the sale's form does."""
    with transaction.atomic():
        Sale.objects.update(slug="renamed")
        adjust_stock(offer=Offer.objects.get(), units=1, reason="Found")


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize("mover", [entering, offering])
def test_a_line_that_moves_as_staff_save_the_sale_does_not_deadlock(monkeypatch, mover, control):
    order, _ = make_list(waiting=1)
    cancel(order)
    move = partial(enter, make_buyer()) if mover is entering else partial(offering.offer_units, read_snapshot("drop"))
    if control:
        without(monkeypatch, locks, "share_sale")
    stock = SimpleNamespace(is_locked=lambda: None)

    def change_line_and_dwell(*args, **kwargs):
        change_line(*args, **kwargs)
        stock.is_locked()

    monkeypatch.setattr(mover, "change_line", change_line_and_dwell)
    outcome = pytest.raises(OperationalError, match=r"deadlock|lock timeout") if control else nullcontext()
    with outcome, rival_at(monkeypatch, stock, "is_locked", rename_and_restock):
        assert move("A")
    assert differences() == []
