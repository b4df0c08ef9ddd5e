import re
import subprocess
import sys

import pytest
from django.contrib.staticfiles import finders
from django.utils import timezone

from shop.accounts.erasing import erase_customer
from shop.checkout.refusals import NotOpen
from shop.entries import closing, entering, offering
from shop.entries.models import Draw, Entry
from shop.entries.refusals import EntriesClosed
from shop.sales.models import Offer
from tests.support.people import mail_to
from tests.support.selling import buy, differences, make_buyer, make_buyers, run_out_of_time, stock_of

from .lines import cancel, change_sale, close_entries, drawn, enter, in_an_hour, make_raffle, order_of, run_job, states


def subjects(entry):
    return [sent.subject.partition("] ")[2] for sent in mail_to(entry.customer.email)]


def test_a_raffle_from_its_draw_to_its_end(till, monkeypatch):
    for module in (offering, closing):
        monkeypatch.setattr(module, "BATCH", 1)
    make_raffle(stock=2, entrants=6)
    run_job()
    assert Draw.objects.get().drawn_at is None
    entries = drawn()
    assert states(entries) == ["offered"] * 2 + ["waiting"] * 4

    cancel(order_of(entries[0]))
    run_out_of_time(order_of(entries[1]))
    run_job()
    assert states(entries) == ["offered"] * 4 + ["waiting"] * 2
    till.pay(order_of(entries[2]))
    run_job()
    assert subjects(entries[5]) == []

    till.pay(order_of(entries[3]))
    run_job()
    assert subjects(entries[0]) == ["You have won the raffle for Product A"]
    assert subjects(entries[4]) == subjects(entries[5]) == ["The raffle for Product A is over"]
    assert (states(entries[4:]), stock_of(), differences()) == (["closed"] * 2, (0, 0, 2), [])


def test_what_entrants_leave_goes_on_public_sale_after_the_draw():
    make_raffle(stock=3, entrants=1)
    with pytest.raises(NotOpen, match="This sale is a raffle"):
        buy(make_buyer())
    drawn()
    buy(make_buyer())
    assert stock_of() == (1, 2, 0)
    with pytest.raises(EntriesClosed):
        enter(make_buyer())


def test_a_raffle_that_nobody_entered_is_drawn_too():
    make_raffle()
    assert drawn() == []
    buy(make_buyer())
    assert differences() == []


def test_a_person_has_one_ticket_and_may_change_its_size_or_leave():
    make_raffle(stock={"A": 1, "B": 1})
    stays, leaves = make_buyers(2)
    assert enter(stays).ticket == enter(stays, "B").ticket
    assert entering.leave(enter(leaves)).state == "over"
    (entry,) = drawn()
    assert [line.sku for line in order_of(entry).lines.all()] == ["B"]


def test_a_list_in_a_raffle_comes_after_those_who_were_drawn():
    make_raffle(entrants=2, has_waitlist=True)
    close_entries()
    with pytest.raises(EntriesClosed):
        enter(make_buyer())
    first, second = drawn()
    latecomer = enter(make_buyer())
    assert entering.standing_of(latecomer).position == 2
    cancel(order_of(first))
    run_job()
    assert (states([second, latecomer]), differences()) == (["offered", "waiting"], [])


def test_a_paused_raffle_waits_and_a_drawn_one_cannot_be_opened_again():
    make_raffle(entrants=1)
    change_sale(paused=True)
    assert drawn() == []
    change_sale(paused=False)
    assert len(drawn()) == 1
    change_sale(draws_at=in_an_hour())
    with pytest.raises(EntriesClosed):
        enter(make_buyer())


def test_a_raffle_that_ends_before_its_draw_is_called_off_and_its_seed_stays_secret(client):
    make_raffle(entrants=1)
    change_sale(ends_at=timezone.now())
    assert drawn() == []
    assert "called off" in mail_to(Entry.objects.get().customer.email)[0].body
    assert client.get("/api/v1/sales/drop/draw").json()["seed"] is None


def test_an_entrant_whose_size_is_withdrawn_is_told_and_may_choose_another():
    make_raffle(stock={"A": 1, "B": 0}, entrants=1)
    entry = Entry.objects.get()
    Offer.objects.filter(pk=entry.offer_id).update(withdrawn_at=timezone.now())
    run_job()
    assert "withdrawn" in mail_to(entry.customer.email)[0].body
    enter(entry.customer, "B")
    assert drawn() == [entry]
    assert "did not win" in mail_to(entry.customer.email)[1].body


def test_a_winners_mail_that_was_held_up_does_not_ask_for_money():
    make_raffle(entrants=1)
    (entry,) = drawn()
    run_out_of_time(order_of(entry))
    assert "that time has run out" in mail_to(entry.customer.email)[0].body


def test_anyone_can_check_the_draw_and_the_script_notices_each_kind_of_cheat(client, tmp_path):
    make_raffle(stock={"A": 1, "B": 1}, entrants=9)
    mine = enter(make_buyer(), "B")
    erase_customer(Entry.objects.first().customer_id)
    before, page = client.get("/api/v1/sales/drop/draw").json(), client.get("/sales/drop/raffle/").text
    assert before["commitment"] in page
    assert Draw.objects.get().seed not in page + str(before)
    assert client.get("/sales/drop/raffle/entries.csv").status_code == 404

    entries = drawn()
    after = client.get("/api/v1/sales/drop/draw").json()
    assert after["seed"] in client.get("/sales/drop/raffle/").text
    text = client.get("/sales/drop/raffle/entries.csv").text
    assert text.split() == ["ticket,offer,place", *(f"{e.ticket},{e.offer_id},{e.place}" for e in entries)]

    def check(text, seed=after["seed"]):
        (tmp_path / "entries.csv").write_text(text, newline="")
        command = [finders.find("entries/check_draw.py"), before["commitment"], seed, "entries.csv", str(mine.ticket)]
        result = subprocess.run([sys.executable, "-I", *command], cwd=tmp_path, capture_output=True, text=True)
        return result.stderr if result.returncode else result.stdout

    assert "Your ticket has place 1 of 1" in check(text)
    assert "all 10 entries follow" in check("\ufeff" + text.replace("\n", "\r\n"))
    assert "not the seed" in check(text, seed="0" * 64)
    assert "should have place" in check(re.sub(r",([12])\n", lambda place: f",{3 - int(place[1])}\n", text))
    assert "twice" in check(text + text.split()[1])
    assert "WRONG" in check(text.replace(text.split()[-1], ""))


def test_the_audit_sees_places_that_were_swapped():
    make_raffle(entrants=3)
    _, second, third = drawn()
    Entry.objects.filter(pk=second.pk).update(place=3)
    Entry.objects.filter(pk=third.pk).update(place=2)
    assert differences() == ["drop: 2 entries are not in the places that the seed gives them"]
