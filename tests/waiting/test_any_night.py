"""Random nights, against a plain model of the rule. Shoppers act as waiting.js does, the last in line first."""

import random
from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.utils import timezone

from shop.accounts.models import User
from shop.infra.refusals import Refusal
from shop.inventory.moving import adjust_stock
from shop.orders.steps import cancel_order
from shop.snapshots.availability import Availability
from shop.snapshots.reading import current_availability
from shop.waiting import clock, line
from shop.waiting.progress import Queue
from tests.support.selling import buy, make_buyers

from .crowd import OUTAGE, age_queue, change_sale, join, make_queue, place_of

RATE, TURN, TICK = 0.5, 60, 4


@dataclass
class Page:
    buyer: User
    place: line.Place
    thinks: int  # Seconds of a turn that pass before they order.
    is_open: bool = True
    has_ordered: bool = False


class Night:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sale = make_queue(
            stock=2, queue_rate=RATE, turn_seconds=TURN, starts_at=timezone.now() - timedelta(days=99)
        )
        self.to_come, self.pages, self.holds = make_buyers(16), [], []
        self.available, self.paused = 2, False

    def waiting(self):
        return [page for page in self.pages if page.is_open and not page.has_ordered]

    def arrive(self):
        if self.to_come and (place := join(self.to_come[-1])).state != "outside":
            self.pages.append(Page(self.to_come.pop(), place, self.random.choice([0, 0, 8, 40])))

    def close_a_page(self):
        if self.waiting():
            self.random.choice(self.waiting()).is_open = False

    def pause_or_resume(self):
        self.paused = not self.paused
        change_sale(paused=self.paused)
        clock.tick("drop")
        age_queue(self.sale.id, 300 * self.paused)

    def outage(self):
        age_queue(self.sale.id, OUTAGE)

    def restock(self, units=0):
        self.available += (units := units or self.random.randint(1, 2))
        adjust_stock(offer=self.sale.offers.get(), units=units, reason="More")

    def give_back(self):
        if self.holds:
            order = self.holds.pop()
            cancel_order(order_id=order.id, customer_id=order.customer_id)
            self.available += 1

    def tick(self):
        age_queue(self.sale.id, TICK)
        clock.tick("drop")
        queue, before = Queue.of(current_availability("drop"), timezone.now()), self.with_a_turn()
        for page in self.waiting()[::-1]:
            place = page.place
            if not place.ticket or place.ticket <= max(queue.serving, queue.called * (queue.roll > place.roll)):
                page.place = place_of(page.buyer)
            assert not page.place.is_lacking, "a place or a turn was lost"
        assert len(self.with_a_turn() - before) <= RATE * TICK + 1, "they were let in all at once"
        for page in self.waiting()[::-1]:
            if page.place.state == "admitted" and not self.paused:
                page.thinks -= TICK
                self.order(page)

    def with_a_turn(self):
        return {page.buyer.pk for page in self.pages if page.place.state == "admitted"}

    def order(self, page):
        if page.thinks > 0:
            return
        try:
            self.holds.append(buy(page.buyer))
        except Refusal:
            pytest.fail("a turn had no unit, so someone was passed")
        self.available -= 1
        assert self.waiting().index(page) <= self.available, "someone was passed"
        page.has_ordered = True

    def run(self):
        events = {self.arrive: 8, self.close_a_page: 1, self.outage: 1, self.restock: 1, self.give_back: 2}
        for _ in range(6):
            self.arrive()
        for _ in range(60):
            [event] = self.random.choices([*events, self.pause_or_resume], [*events.values(), 1 + 8 * self.paused])
            event()
            self.tick()
        if self.paused:
            self.pause_or_resume()
        self.restock(len(self.waiting()) + 1)
        for _ in range(50):
            self.tick()
        assert not self.waiting(), "the line has stuck"


@pytest.mark.parametrize("seed", range(6))
def test_nobody_is_passed_and_nobody_loses_a_place_or_a_turn(seed):
    Night(seed).run()


def test_the_control_that_keeps_no_units_fails(monkeypatch):
    monkeypatch.setattr(Availability, "available", 1000)
    with pytest.raises((AssertionError, pytest.fail.Exception), match="passed"):
        Night(1).run()


def test_the_control_that_knows_no_outages_fails(monkeypatch):
    monkeypatch.setattr(line, "OUTAGE_SECONDS", 10 * OUTAGE)
    with pytest.raises(AssertionError, match=r"was lost|all at once"):
        Night(0).run()
