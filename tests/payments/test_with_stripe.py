"""An order's whole life through the Stripe SDK, against the loopback stand-in."""

import pytest
from django.test import Client, override_settings

from shop.orders.models import Address
from shop.payments.closing import close_ended_payments
from shop.payments.reconciling import reconcile_unpaid
from shop.payments.refunding import refund_order
from shop.payments.starting import start_payment
from tests.support.paying import ADDRESS, lapse, state_of
from tests.support.selling import buy, differences, make_buyer, make_sale
from tests.support.stripe_stand_in import StripeStandIn


@pytest.fixture(params=["USD", "VND"])
def stripe(request, transactional_db):
    with StripeStandIn() as stand_in, override_settings(**stand_in.settings, CURRENCY=request.param):
        make_sale(stock=3)
        yield stand_in


def deliver_all(stripe):
    for event in stripe.account.events:
        body, headers = stripe.signed(event)
        assert Client().post("/webhooks/stripe", body, "application/json", headers=headers).status_code == 200


def test_paid_by_webhook_then_refunded(stripe):
    order = buy(make_buyer())
    stripe.pay(start_payment(order, Address(**ADDRESS)))
    deliver_all(stripe)
    assert (state_of(order), differences()) == (("paid", "paid"), [])
    refund_order(order_id=order.id, restock=True)
    assert state_of(order) == ("refunded", "refunded")
    deliver_all(stripe)
    assert differences() == []


def test_paid_with_no_webhook_then_refunded_in_stripes_dashboard(stripe):
    order = buy(make_buyer())
    stripe.pay(start_payment(order, Address(**ADDRESS)))
    reconcile_unpaid()
    assert state_of(order) == ("paid", "paid")
    stripe.refund_in_dashboard(order.payments.get().reference)
    deliver_all(stripe)
    assert (state_of(order), differences()) == (("refunded", "refunded"), [])


def test_the_session_is_expired_when_the_hold_ends(stripe):
    order = buy(make_buyer())
    start_payment(order, Address(**ADDRESS))
    lapse(order)
    close_ended_payments()
    assert state_of(order) == ("expired", "unpaid")
    assert [event["type"] for event in stripe.account.events] == ["checkout.session.expired"]
