import json
from functools import partial

import pytest
from django.core import mail

from shop.payments import starting
from shop.payments.gateways.demo import DemoGateway
from shop.payments.models import Payment, WebhookEvent
from shop.payments.refunding import refund_order
from tests.support.paying import state_of
from tests.support.racing import race
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of


@pytest.fixture
def order(till):
    make_sale(stock=1, shipping_fee=500)
    return buy(make_buyer())


def test_a_payment_sells_the_units_and_sends_one_mail(till, order):
    till.pay(order)
    assert stock_of() == (0, 0, 1)  # With no worker.
    assert state_of(order) == ("paid", "paid")
    assert till.kept(order) == 1500
    [sent] = mail.outbox
    assert sent.to == [order.customer.email]
    assert all("$15.00" in text and "1 High Street" in text for text in (sent.body, sent.alternatives[0].content))
    assert differences() == []


def test_a_webhook_that_comes_many_times_at_once_is_applied_once(till, order):
    [event] = till.events(till.charge(till.start(order)))
    assert race([partial(till.deliver, event)] * 6) == [200] * 6
    assert state_of(order) == ("paid", "paid")
    assert (WebhookEvent.objects.count(), len(mail.outbox), stock_of()) == (1, 1, (0, 0, 1))


def test_an_old_event_undoes_nothing(till, order):
    payment = till.start(order)
    DemoGateway().expire(payment.reference)
    expired, paid = till.events(till.charge(payment))
    assert [till.deliver(paid), till.deliver(expired)] == [200, 200]
    assert state_of(order) == ("paid", "paid")

    refund_order(order_id=order.id, restock=True)
    assert state_of(order) == ("refunded", "refunded")
    WebhookEvent.objects.all().delete()  # So that it is the order of states that protects, and not the event's id.
    assert till.deliver(paid) == 200
    assert state_of(order) == ("refunded", "refunded")
    assert differences() == []


def test_a_webhook_may_come_before_our_own_call_has_returned(till, order, monkeypatch):
    start = DemoGateway.start

    def paid_before_the_answer(gateway, request):
        charge = start(gateway, request)
        race([lambda: till.tell(till.charge(charge))])
        return charge

    monkeypatch.setattr(DemoGateway, "start", paid_before_the_answer)
    assert till.start(order).state == "paid"
    assert state_of(order) == ("paid", "paid")
    assert (len(mail.outbox), differences()) == (1, [])


def test_a_wrong_signature_amount_or_currency_is_refused_and_logged(till, order, caplog):
    [body] = till.events(till.charge(till.start(order)))
    event = json.loads(body)
    changes = [{"amount": 1}, {"currency": "VND"}, {"reference": "another"}]
    altered = [json.dumps(event | {"charge": event["charge"] | change}) for change in changes]

    refused = [till.deliver(body, secret="guessed"), till.deliver(body, age=3600), *map(till.deliver, altered)]
    assert refused == [400] * 5
    assert caplog.text.count("webhook_refused") == 5
    assert (state_of(order), WebhookEvent.objects.count()) == (("held", "unpaid"), 0)
    assert till.deliver(body) == 200
    assert state_of(order) == ("paid", "paid")


def test_a_failure_half_way_stores_no_event_so_the_gateways_retry_works(till, order, monkeypatch):
    payment = till.charge(till.start(order))
    with monkeypatch.context() as patch:
        patch.setattr("shop.orders.steps.move_units", lambda *args, **kwargs: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            till.tell(payment)
    assert (state_of(order), Payment.objects.get().state, mail.outbox) == (("held", "unpaid"), "open", [])
    till.tell(payment)
    assert state_of(order) == ("paid", "paid")


def test_a_buyer_who_is_back_before_the_webhook_sees_the_order_paid(till, order):
    till.charge(till.start(order))
    starting.ask_about_payment(order)
    assert state_of(order) == ("paid", "paid")


def test_only_the_chosen_gateway_has_a_webhook(client):
    assert client.post("/webhooks/stripe").status_code == 404
