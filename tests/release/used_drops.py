"""The used shop's other kinds of sale. No worker runs, so their mail is left in the outbox."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from shop.access.codes import make_codes
from shop.access.inviting import invite
from shop.dashboard.control import steps
from shop.dashboard.offering import take_out
from shop.entries import reminders
from shop.entries.advancing import advance
from shop.entries.entering import remove_entry
from shop.inventory.moving import adjust_stock
from shop.orders.steps import cancel_order
from shop.sales.models import LONGEST_HOLD, LONGEST_TURN, SLOWEST_QUEUE
from shop.snapshots import store
from shop.snapshots.reading import read_snapshot
from shop.waiting.clock import tick
from tests.support.selling import buy, make_sale

from .people import Customer


def run_drops(manager):
    fans = [Customer.named(f"fan{number}") for number in range(4)]
    make_sale("draft", stock={"DRAFT": 5}, published_at=None)
    return {
        "fans": [fan.token for fan in fans],
        "access": _admit_members(*fans[:3]),
        "open_raffle": _open_raffle("open-raffle", "OPEN", fans[:2])[1],
        "drawn_raffle": _draw_raffle(fans[:3]),
        "waiting_list": _form_a_waiting_list(fans),
        "reminded": _remind(fans[0]),
        "withdrawn_order": _rename_and_withdraw(fans[0], manager),
        "paused_queue": _pause_a_queue(fans[:2], manager),
        "put_back": _interrupt_a_turn(fans[0], manager),
    }


def _admit_members(with_own_code, with_shared_code, invited):
    terms = {"needs_code": True, "shared_code": "FRIENDS", "unlisted": True, "hides_counts": True}
    sale = make_sale("members", stock={"MEMBER": 9}, **terms)
    used, unused = make_codes(sale, 2)
    with_own_code.do("sales/members/access", code=used)
    with_shared_code.do("sales/members/access", code="friends")
    invite(sale, [invited.user.email])
    assert Customer.named("guesser").send("sales/members/access", code="wrong").status_code == 422
    return {"used": used, "unused": unused, "shared": sale.shared_code}


def _open_raffle(slug, sku, entrants):
    now = timezone.now()
    sale = make_sale(slug, stock={sku: 1}, starts_at=now - timedelta(hours=1), draws_at=now + timedelta(days=1))
    tickets = [entrant.do(f"sales/{slug}/entries", sku=sku)["ticket"] for entrant in entrants]
    return sale, {"tickets": tickets, "commitment": entrants[0].read(f"sales/{slug}/draw")["commitment"]}


def _draw_raffle(entrants):
    sale, _ = _open_raffle("drawn-raffle", "DRAWN", entrants)
    _change(sale, draws_at=timezone.now())
    advance(sale.pk)
    return {
        "entries": [entrant.read("sales/drawn-raffle/entries") for entrant in entrants],
        "seed": entrants[0].read("sales/drawn-raffle/draw")["seed"],
    }


def _form_a_waiting_list(fans):
    """The first is offered a unit, one is kept for the second, the third waits on, and staff remove the last."""
    sale = make_sale("waiting-list", stock={"WAIT": 2}, has_waitlist=True, limit=None)
    buyer = Customer.named("undecided").user
    first, second = (buy(buyer, {"WAIT": 1}, sale=sale.slug) for _ in range(2))
    for fan in fans:
        fan.do("sales/waiting-list/entries", sku="WAIT")
    remove_entry(entry_id=sale.entries.get(customer=fans[-1].user).pk)
    cancel_order(order_id=first.id, customer_id=buyer.id)
    offered = fans[0].read("sales/waiting-list/entries")["order"]
    cancel_order(order_id=second.id, customer_id=buyer.id)
    assert offered
    assert sale.offers.get().stock.kept == 1
    return {"offered": offered}


def _remind(fan):
    """One reminder is in the outbox, and the other is not due until tomorrow."""
    for slug, wait in {"soon": reminders.NOTICE, "tomorrow": timedelta(days=1)}.items():
        make_sale(slug, stock={slug.upper(): 5}, starts_at=timezone.now() + wait)
        reminders.ask_for_reminder(read_snapshot(slug).sale, fan.user)
    assert reminders.send_due() == 1
    return fan.user.email


def _rename_and_withdraw(fan, manager):
    sale = make_sale("old-name", stock={"STAYS": 5, "GOES": 5}, hold_seconds=LONGEST_HOLD)
    order = buy(fan.user, {"GOES": 1}, sale=sale.slug)
    with transaction.atomic():
        take_out(sale.offers.get(variant__sku="GOES"), by=manager)
    _change(sale, slug="new-name")
    return str(order.id)


def _pause_a_queue(fans, manager):
    """In the middle of the first one's turn."""
    sale = make_sale("paused", stock={"PAUSED": 5}, queue_rate=SLOWEST_QUEUE, turn_seconds=LONGEST_TURN)
    states = [fan.do("sales/paused/queue")["state"] for fan in fans]
    steps.pause(sale, by=manager)
    tick(sale.slug)
    return states


def _interrupt_a_turn(fan, manager):
    """Staff remove the unit that was kept for it."""
    sale = make_sale("interrupted", stock={"LOST": 1}, queue_rate=SLOWEST_QUEUE, turn_seconds=LONGEST_TURN)
    assert fan.do("sales/interrupted/queue")["state"] == "admitted"
    adjust_stock(offer=sale.offers.get(), units=-1, reason="Lost", made_by=manager)
    store.expire(sale.slug)
    tick(sale.slug)
    return fan.token


def _change(sale, **terms):
    slug = sale.slug
    for name, value in terms.items():
        setattr(sale, name, value)
    sale.save()
    store.expire(slug)
