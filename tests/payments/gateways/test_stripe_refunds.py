import pytest

from shop.payments.gateways import GatewayError


@pytest.fixture
def paid(stripe, stand_in, payment):
    charge = stripe.start(payment(amount=500, currency="ISK"))
    stand_in.pay(charge.url)
    return charge.reference


def amounts(stand_in):
    return [refund["amount"] for refund in stand_in.account.refunds.values()]


def test_a_repeat_after_stripe_has_forgotten_the_key_refunds_once(stripe, stand_in, paid):
    stripe.refund(paid, key="key")
    stand_in.idempotency_keys.clear()
    stripe.refund(paid, key="key")
    assert amounts(stand_in) == [50_000]


def test_a_part_repeated_after_stripe_has_forgotten_the_key_goes_back_once(stripe, stand_in, paid):
    for _ in range(2):
        stripe.refund_part(paid, amount=100, key="key")
        stand_in.idempotency_keys.clear()
    assert amounts(stand_in) == [10_000]


def test_a_lost_answer_refunds_once(stripe, stand_in, paid):
    stand_in.faults = [None, "drop"]
    stripe.refund(paid, key="key")
    assert amounts(stand_in) == [50_000]


def test_a_refund_that_the_dashboard_beats_by_a_moment_counts_as_done(stripe, stand_in, paid):
    stand_in.faults = [None, lambda: stand_in.refund_in_dashboard(paid)]
    stripe.refund(paid, key="key")
    assert (stand_in.exchanges[-1].status, amounts(stand_in)) == (400, [50_000])


def test_after_a_partial_refund_the_rest_is_sent_back(stripe, stand_in, paid):
    stand_in.refund_in_dashboard(paid, amount=49_950)
    assert stripe.fetch(paid).refunded == 499
    stripe.refund(paid, key="key")
    assert amounts(stand_in) == [49_950, 50]


@pytest.mark.parametrize("status", ["failed", "canceled", "requires_action"])
def test_a_refund_that_was_not_accepted_is_an_error(stripe, stand_in, paid, status):
    stand_in.account.refund_status = status
    with pytest.raises(GatewayError, match=status):
        stripe.refund(paid, key="key")


def test_a_pending_refund_is_accepted_and_its_later_failure_is_not_hidden(stripe, stand_in, paid):
    stand_in.account.refund_status = "pending"
    stripe.refund(paid, key="key")
    stand_in.account.fail_refund(*stand_in.account.refunds)
    assert stripe.fetch(paid).refunded == 0
    with pytest.raises(GatewayError, match="failed: expired_or_canceled_card"):
        stripe.refund(paid, key="key")
