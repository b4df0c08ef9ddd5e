"""A seeded random walk through everything that can happen to orders. The audit must hold after every step."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from shop.infra.outbox.delivery import deliver_due
from shop.infra.refusals import Refusal
from shop.inventory.moving import adjust_stock
from shop.orders.models import Order
from shop.orders.steps import cancel_order, fulfil_order
from shop.payments import refunding
from shop.payments.closing import close_ended_payments
from shop.payments.reconciling import reconcile_unpaid
from tests.support.paying import lapse
from tests.support.selling import buy, differences, make_buyers, make_sale, run_out_of_time

STEPS = 150


class Walk:
    WEIGHTS = {
        "place": 8, "open_page": 6, "pay": 6, "cancel": 1, "lapse": 3, "refund": 2, "fulfil": 1,
        "adjust": 1, "replay_webhook": 2, "work": 2,
    }  # fmt: skip

    def __init__(self, till, seed):
        self.till, self.random = till, random.Random(seed)
        self.offers = list(make_sale(stock={"A": 4, "B": 3}, limit=3, shipping_fee=250).offers.all())
        self.buyers, self.orders, self.pages, self.unpaid_pages = make_buyers(5), [], [], []

    def step(self):
        [name] = self.random.choices(list(self.WEIGHTS), list(self.WEIGHTS.values()))
        with suppress(Refusal):
            getattr(self, name if self.orders else "place")()
        return name

    def some_order(self):
        return self.random.choice(self.orders[-5:])

    def place(self):
        skus = self.random.sample("AB", self.random.randint(1, 2))
        self.orders.append(buy(self.random.choice(self.buyers), {sku: self.random.randint(1, 2) for sku in skus}))

    def open_page(self):
        if (page := self.till.start(self.some_order())) not in self.pages:
            self.pages.append(page)
            self.unpaid_pages.append(page)

    def pay(self):
        """Often late. The shop hears by webhook, or finds out."""
        if self.unpaid_pages:
            page = self.unpaid_pages.pop(self.random.randrange(len(self.unpaid_pages)))
            if self.random.random() < 0.4:
                lapse(page.order)
            self.till.charge(page)
            self.till.tell(page) if self.random.random() < 0.7 else reconcile_unpaid()

    def cancel(self):
        order = self.some_order()
        cancel_order(order_id=order.id, customer_id=order.customer_id)

    def lapse(self):
        self.random.choice([lapse, run_out_of_time])(self.some_order())

    def refund(self):
        refunding.refund_order(order_id=self.random.choice(self.orders).id, restock=self.random.random() < 0.7)

    def fulfil(self):
        fulfil_order(order_id=self.some_order().id)

    def adjust(self):
        adjust_stock(offer=self.random.choice(self.offers), units=self.random.choice([-1, 2, 3]), reason="Recount")

    def replay_webhook(self):
        if self.pages and (events := self.till.events(self.random.choice(self.pages))):
            assert self.till.deliver(self.random.choice(events)) == 200

    def work(self):
        close_ended_payments()
        deliver_due()


def first_failure(walk):
    history = []
    for _ in range(STEPS):
        history.append(walk.step())
        if found := differences():
            return found, history
    return None


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in (2, 3))])
def test_the_audit_holds_after_every_step(till, seed):
    assert first_failure(Walk(till, seed)) is None
    ends = Counter(Order.objects.values_list("status", flat=True))
    assert {"expired", "refunded"} <= set(ends), "the walk must get somewhere"


def test_control_a_refund_that_forgets_its_units_is_caught(till, monkeypatch):
    monkeypatch.setattr(refunding, "move_units", lambda *args, **kwargs: None)
    _, history = first_failure(Walk(till, seed=1))
    assert history[-1] == "refund"
