from collections import defaultdict
from dataclasses import replace
from functools import partial

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from shop.infra.outbox import messages
from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.models import OutboxMessage
from shop.orders import events, steps
from shop.orders.events import Kind, announce, on_order
from shop.orders.models import Order
from shop.payments.gateways import get_gateway
from shop.payments.gateways.interface import Dispute
from shop.payments.refunding import refund_order
from shop.payments.settling import settle
from shop.warehouse.models import Delivery, Webhook
from tests.support.paying import lapse
from tests.support.racing import race
from tests.support.selling import buy, make_buyer, run_out_of_time

from .orders import bought, paid_order


@pytest.fixture
def heard(monkeypatch):
    """What a listener to everything is told."""
    monkeypatch.setattr(
        events, "WRITERS", defaultdict(list, {kind: list(each) for kind, each in events.WRITERS.items()})
    )
    told = []

    @on_order(*Kind)
    def listen(event):
        told.append(event)

    yield told
    del messages.HANDLERS["listen"]


def test_a_listener_hears_of_each_step_once_and_only_from_the_outbox(till, sale, heard):
    sold, cancelled, expired = bought(till), buy(make_buyer()), buy(make_buyer())
    steps.fulfil_order(order_id=sold.id)
    for amount in (100, 200):
        refund_order(order_id=sold.id, amount=amount)
    race([partial(steps.cancel_order, order_id=cancelled.id, customer_id=cancelled.customer_id)] * 2)
    lapse(expired), lapse(expired)
    assert heard == []

    deliver_due()
    assert sorted((event.kind, event.order_id, event.amount) for event in heard) == [
        ("cancelled", cancelled.id, 0),
        ("expired", expired.id, 0),
        ("paid", sold.id, 0),
        ("refunded", sold.id, 100),
        ("refunded", sold.id, 200),
        ("shipped", sold.id, 0),
    ]
    assert len({event.key for event in heard}) == 6


def test_a_dispute_is_told_once_and_holds_the_order_until_it_is_won(till, sale, heard):
    order = bought(till)
    charge = get_gateway().fetch(order.payments.get().reference)
    for _ in range(2):
        settle(replace(charge, dispute=Dispute("open", order.total)))
    with pytest.raises(steps.Disputed):
        steps.fulfil_order(order_id=order.id)
    settle(replace(charge, dispute=Dispute("won", order.total)))
    steps.fulfil_order(order_id=order.id)
    deliver_due()
    assert [event.amount for event in heard if event.kind == Kind.DISPUTED] == [order.total] * 2


def test_a_step_that_is_undone_tells_nobody(sale, heard, monkeypatch):
    order = buy(make_buyer())
    monkeypatch.setattr(steps, "move_units", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        steps.cancel_order(order_id=order.id, customer_id=order.customer_id)
    assert not OutboxMessage.objects.exists()
    with pytest.raises(transaction.TransactionManagementError):
        announce(Kind.PAID, [order.id])


def test_a_listener_that_fails_is_tried_again_and_holds_up_no_mail(sale, heard):
    steps.fulfil_order(order_id=paid_order(sale).id)
    messages.HANDLERS["listen"] = lambda *args, **kwargs: 1 / 0
    deliver_due()
    assert dict(OutboxMessage.objects.values_list("handler", "state")) == {"send_mail": "done", "listen": "waiting"}


def test_a_misspelt_event_is_refused_at_once():
    with pytest.raises(ValueError, match="paid, shipped"):
        on_order("payed")(lambda event: None)


def statements_to_lapse(count):
    run_out_of_time(*[buy(make_buyer()) for _ in range(count)])
    with CaptureQueriesContext(connection) as made:
        assert steps.lapse_holds(Order.objects.all()) == count
    return len(made)


def test_with_no_listener_a_lapse_writes_nothing(sale):
    assert statements_to_lapse(1) == statements_to_lapse(5)
    assert not OutboxMessage.objects.exists()


def test_a_batch_of_lapses_takes_as_many_statements_as_one(sale, heard, receiver):
    Webhook.objects.create(url=receiver.url, events=["expired"])
    assert statements_to_lapse(1) == statements_to_lapse(5)
    assert (OutboxMessage.objects.count(), Delivery.objects.count()) == (12, 6)
