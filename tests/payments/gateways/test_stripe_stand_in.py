"""Controls: the stand-in does refuse what the specification does not allow."""

import pytest
from stripe.checkout import Session

from shop.payments.gateways import GatewayError
from shop.payments.gateways.stripe_checkout import bill, sessions
from tests.support.stripe_types import Mismatch, as_reply


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({"payment_methods": ["card"]}, "payment_methods is unknown"),
        ({"mode": "sale"}, "mode cannot be 'sale'"),
        ({"allowed_payment_method_types": ["cheque"]}, "cannot be 'cheque'"),
        ({"line_items": [{"quantity": 1.5}]}, "quantity cannot be '1.5'"),
        ({"line_items": [{"price_data": {"unit_amount": 1}}]}, "currency is required"),
        ({"expires_at": 1}, "30 minutes"),
    ],
)
def test_a_request_that_does_not_fit_is_refused(stripe, payment, monkeypatch, flaw, reason):
    flawed = sessions.parameters(request := payment(), bill.in_one_line(request))[0] | flaw
    monkeypatch.setattr(sessions, "parameters", lambda request, bill: (flawed, flawed))
    with pytest.raises(GatewayError, match=reason):
        stripe.start(payment())


@pytest.mark.parametrize(
    "flaw", [{"total": 1}, {"amount_total": "1"}, {"status": "paid"}, {"payment_intent": {"latest_charge": {"a": 1}}}]
)
def test_a_reply_that_does_not_fit_cannot_be_sent(flaw):
    with pytest.raises(Mismatch):
        as_reply(flaw, Session)
