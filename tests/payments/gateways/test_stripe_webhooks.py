import traceback

import pytest

from shop.payments.gateways import BadWebhook, Charge, ChargeState
from tests.support.stripe_stand_in import WEBHOOK_SECRET


@pytest.fixture
def charge(stripe, stand_in, payment):
    charge = stripe.start(payment())
    stand_in.pay(charge.url)
    return charge


@pytest.fixture
def completed(stand_in, charge):
    return stand_in.account.events[-1]


def test_reading_a_webhook_makes_no_call(stripe, stand_in, completed):
    stand_in.exchanges.clear()
    body, headers = stand_in.signed(completed, age=60)
    event = stripe.read_webhook(body, {name.lower(): value for name, value in headers.items()})
    assert (event.id, event.charge.state, stand_in.exchanges) == (completed["id"], ChargeState.PAID, [])


@pytest.mark.parametrize(("flaw", "why"), [({"secret": "whsec_other"}, "matching"), ({"age": 400}, "tolerance")])
def test_a_wrong_or_stale_signature_is_refused(stripe, stand_in, completed, flaw, why):
    with pytest.raises(BadWebhook, match=why):
        stripe.read_webhook(*stand_in.signed(completed, **flaw))


def test_a_changed_body_is_refused(stripe, stand_in, completed):
    body, headers = stand_in.signed(completed)
    with pytest.raises(BadWebhook):
        stripe.read_webhook(body.replace(b"49900", b"1"), headers)


@pytest.mark.parametrize(("body", "header"), [(b"\xff", "t=1,v1=a"), (b"{}", "t=1,v1=é"), (b"{}", "nonsense")])
def test_a_malformed_webhook_is_refused(stripe, body, header):
    with pytest.raises(BadWebhook):
        stripe.read_webhook(body, {"Stripe-Signature": header})


@pytest.mark.parametrize("nonsense", [[], {}, {"object": "v2.core.event"}])
def test_signed_nonsense_is_refused(stripe, stand_in, nonsense):
    with pytest.raises(BadWebhook):
        stripe.read_webhook(*stand_in.signed(nonsense))


def test_a_refusal_tells_nothing_of_the_secret(stripe):
    with pytest.raises(BadWebhook) as refusal:
        stripe.read_webhook(b"{}", {"Stripe-Signature": "t=1,v1=a,secret=***abcd"})
    assert f"`{WEBHOOK_SECRET[-4:]}`" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize("metadata", [None, {}, {"shop": "https://staging.example.com", "payment_id": "7"}])
def test_another_sites_session_is_ignored(stripe, stand_in, completed, metadata):
    completed["data"]["object"]["metadata"] = metadata
    assert stripe.read_webhook(*stand_in.signed(completed)) is None


def test_an_event_that_does_not_matter_is_ignored(stripe, stand_in, charge):
    succeeded = stand_in.account.events[0]
    assert succeeded["type"] == "charge.succeeded"
    assert stripe.read_webhook(*stand_in.signed(succeeded)) is None


def test_a_refund_in_the_dashboard_is_an_event(stripe, stand_in, charge):
    stand_in.refund_in_dashboard(charge.reference, amount=900)
    event = stripe.read_webhook(*stand_in.signed(stand_in.account.events[-1]))
    assert event.charge == Charge(charge.payment_id, "", ChargeState.PAID, 49_900, "USD", refunded=900)
