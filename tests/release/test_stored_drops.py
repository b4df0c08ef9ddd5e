"""The sales that used_drops.py left behind go on under today's code."""

import hashlib
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from shop.accounts.models import User
from shop.dashboard.control import steps
from shop.entries import reminders
from shop.entries.advancing import advance
from shop.infra.outbox.delivery import deliver
from shop.infra.outbox.models import OutboxMessage
from shop.inventory.moving import adjust_stock
from shop.payments.models import Payment
from shop.sales.models import Sale
from shop.snapshots import store
from tests.support.api import problem
from tests.support.paying import ADDRESS
from tests.support.selling import differences

from . import dumps
from .people import Customer

pytestmark = pytest.mark.parametrize("migrated", dumps.releases_with("drops"), indirect=True, ids=lambda f: f.name)


@pytest.fixture
def drops(facts):
    return facts["drops"]


@pytest.fixture
def fans(drops):
    return [Customer(token) for token in drops["fans"]]


def change(slug, **terms):
    Sale.objects.filter(slug=slug).update(**terms)
    store.expire(slug)
    return Sale.objects.get(slug=slug)


def test_codes_and_invitations_give_access_as_they_did(drops, fans):
    *members, outsider = fans
    assert [member.order("members", "MEMBER").status_code for member in members] == [201] * 3
    assert problem(outsider.order("members", "MEMBER")) == (403, "access_needed")
    assert problem(outsider.send("sales/members/access", code=drops["access"]["used"])) == (409, "code_used_up")

    for customer, kind in ((outsider, "unused"), (Customer.named("friend"), "shared")):
        customer.do("sales/members/access", code=drops["access"][kind])
        assert customer.order("members", "MEMBER").status_code == 201


def test_an_open_raffle_is_drawn_with_the_seed_that_it_committed_to(drops, fans):
    advance(change("open-raffle", draws_at=timezone.now()).pk)

    entries = [fan.read("sales/open-raffle/entries") for fan in fans[:2]]
    seed = fans[0].read("sales/open-raffle/draw")["seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == drops["open_raffle"]["commitment"]
    assert [entry["ticket"] for entry in entries] == drops["open_raffle"]["tickets"]
    assert sorted(entry["state"] for entry in entries) == ["offered", "waiting"]


def test_a_drawn_raffle_keeps_its_list_and_its_order(drops, fans):
    stored = drops["drawn_raffle"]
    draw = fans[0].read("sales/drawn-raffle/draw")
    published = Client().get(draw["entries_url"]).getvalue().decode()
    assert draw["seed"] == stored["seed"]
    assert all(entry["ticket"] in published for entry in stored["entries"])

    ranked = sorted(zip(fans, stored["entries"], strict=False), key=lambda pair: pair[1]["position"] or 0)
    (winner, won), (second, _), (third, _) = ranked
    winner.do(f"orders/{won['order']}/cancel")
    assert second.read("sales/drawn-raffle/entries")["state"] == "offered"
    assert third.read("sales/drawn-raffle/entries")["position"] == 1


def test_a_waiting_list_keeps_its_units_for_those_in_line(drops, fans, till):
    assert Customer.named("passer-by").order("waiting-list", "WAIT").status_code == 409

    first, second, third, removed = (fan.read("sales/waiting-list/entries") for fan in fans)
    assert first["order"] == drops["waiting_list"]["offered"]
    assert (second["state"], third["position"], removed["state"]) == ("offered", 1, "over")

    for order in (first["order"], drops["withdrawn_order"]):
        fans[0].do(f"orders/{order}/payments", address=ADDRESS)
        till.tell(till.charge(Payment.objects.get(order=order)))
        assert fans[0].read(f"orders/{order}")["status"] == "paid"
    assert differences() == []


def test_entrants_and_those_who_asked_for_reminders_are_mailed_once(drops, mailoutbox):
    change("tomorrow", starts_at=timezone.now() + timedelta(minutes=30))
    assert reminders.send_due() == 1

    for message in OutboxMessage.objects.filter(handler__in=["mail_offer", "mail_line_over", "mail_reminder"]):
        deliver(message)

    def told(about):
        return [mail.to for mail in mailoutbox if about in mail.subject]

    assert told("Soon") == told("Tomorrow") == [[drops["reminded"]]]
    assert (len(told("Product DRAWN")), len(told("Product WAIT"))) == (1, 2)


def test_a_draft_stays_hidden_an_old_address_leads_on_and_a_withdrawn_offer_stays_out(fans):
    fan = fans[0]
    assert problem(fan.order("draft", "DRAFT")) == (404, "not_found")
    change("draft", published_at=timezone.now())
    assert fan.order("draft", "DRAFT").status_code == 201

    assert Client().get("/sales/old-name/").url == "/sales/new-name/"
    assert [offer["sku"] for offer in fan.read("sales/new-name")["offers"]] == ["STAYS"]


def test_turns_that_were_paused_or_interrupted_go_on(drops, fans):
    adjust_stock(offer=Sale.objects.get(slug="interrupted").offers.get(), units=1, reason="Found")
    store.expire("interrupted")
    # At this queue's rate, a new turn would be a quarter of an hour away.
    assert Customer(drops["put_back"]).read("sales/interrupted/queue")["state"] == "admitted"

    fan = fans[0]
    assert problem(fan.order("paused", "PAUSED")) == (409, "not_open")
    steps.resume(Sale.objects.get(slug="paused"), by=User.objects.get(email="manager@example.com"))
    assert [each.read("sales/paused/queue")["state"] for each in fans[:2]] == drops["paused_queue"]
    assert fan.order("paused", "PAUSED").status_code == 201
