from uuid import uuid4

import pytest
from django.core.management import call_command
from django.utils import timezone

from shop.infra.jobs import Run
from shop.payments import jobs
from shop.payments.gateways.demo import DemoGateway
from shop.payments.models import Payment
from tests.support.paying import lapse, state_of
from tests.support.selling import buy, differences, make_buyer, make_sale, run_out_of_time, stock_of


@pytest.fixture
def order(till):
    make_sale(stock=1)
    return buy(make_buyer())


def run(job):
    job(Run(timezone.now()))


@pytest.mark.parametrize("lost", [{}, {"reference": "", "url": ""}], ids=["webhook", "webhook and our own record"])
def test_reconciliation_finds_the_money(till, order, lost):
    till.charge(till.start(order))
    Payment.objects.update(state="open", **lost)
    assert ["we say open, and the gateway says paid" in difference for difference in differences()] == [True]
    run(jobs.reconcile_payments)
    assert (state_of(order), differences()) == (("paid", "paid"), [])


def test_the_gateways_page_is_closed_when_the_hold_ends_and_not_before(till, order):
    payment = till.start(order)
    run(jobs.close_ended_payments), state_of(order)
    assert DemoGateway().fetch(payment.reference).state == "open"
    run_out_of_time(order)
    run(jobs.close_ended_payments), state_of(order)
    assert (DemoGateway().fetch(payment.reference).state, Payment.objects.get().state) == ("expired", "closed")


def test_money_taken_after_the_page_was_closed_is_found_too(till, order):
    payment = till.start(order)
    lapse(order)
    run(jobs.close_ended_payments), state_of(order)
    till.charge(payment)
    run(jobs.reconcile_payments)
    assert (state_of(order), differences()) == (("paid", "paid"), [])


def test_a_refund_made_at_the_gateway_is_found_by_the_daily_look(till, order):
    DemoGateway().refund(till.pay(order).reference, key="by hand")
    run(jobs.reconcile_past_week)
    assert (state_of(order), stock_of(), differences()) == (("refunded", "refunded"), (0, 0, 1), [])


def test_with_nothing_unpaid_the_gateway_is_left_alone(till, order):
    till.pay(order)
    till.provider.stop()
    run(jobs.reconcile_payments)
    assert ["could not be checked" in difference for difference in differences()] == [True]


TAMPERING = {
    "says refunded, and its refunds say paid": lambda order: order.payments.update(state="refunded"),
    "the gateway has 1000 USD, and we have 1000 EUR": lambda order: order.payments.update(currency="EUR"),
    "a total of 1000, and 0 was paid for it": lambda order: order.payments.update(state="closed"),
    "it says 1 for refunded": lambda order: type(order).objects.update(refunded=1),
    "it says 1 for charged_back": lambda order: type(order).objects.update(charged_back=1),
    "we say paid, and the gateway says paid with 999 kept": (
        lambda order: DemoGateway().refund_part(order.payments.get().reference, amount=1, key="by hand")
    ),
    "it says unpaid": lambda order: type(order).objects.update(payment_status="unpaid"),
    "we say paid, and the gateway says paid with 0 kept": (
        lambda order: DemoGateway().refund(order.payments.get().reference, key="by hand")
    ),
}


@pytest.mark.parametrize("finding", TAMPERING)
def test_the_audit_fails_on_money_that_was_tampered_with(till, order, finding, monkeypatch):
    monkeypatch.setattr("shop.audit.money.SECOND_LOOKS", 0)
    till.pay(order)
    TAMPERING[finding](order)
    assert any(finding in difference for difference in differences())


def test_the_audit_says_when_payments_are_of_a_gateway_that_it_cannot_ask(till, order, capsys):
    till.pay(order)
    Payment.objects.update(gateway="former")
    call_command("audit")
    assert "another gateway, not compared with it: 1" in capsys.readouterr().out


def test_the_audit_sees_a_payment_and_a_charge_that_do_not_know_each_other(till, order):
    till.pay(order).events.all().delete()
    Payment.objects.update(id=uuid4())
    assert sorted(difference.split(": ")[1] for difference in differences()) == [
        "the gateway has no record of it",
        "the gateway holds 1000, and we have no such payment",
    ]
