import pytest

from shop.payments.gateways import ChargeState, GatewayError, GatewayUnavailable
from shop.payments.gateways.stripe_checkout import calls


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(calls, "PAUSES", [pause / 1_000 for pause in calls.PAUSES])


@pytest.mark.parametrize("fault", [429, 409, 503, "drop", "again"])
def test_a_passing_fault_is_retried_and_makes_one_session(stripe, stand_in, payment, fault):
    stand_in.faults = [fault, fault]
    assert [stripe.start(payment()).reference] == list(stand_in.account.sessions)


def test_control_without_the_key_a_lost_answer_makes_two_sessions(stripe, stand_in, payment):
    stand_in.faults = ["drop", stand_in.idempotency_keys.clear]
    stripe.start(payment())
    assert len(stand_in.account.sessions) == 2


@pytest.mark.parametrize("fault", [429, 503, "drop", "again"])
def test_a_lasting_fault_means_try_again_later(stripe, stand_in, payment, fault):
    stand_in.faults = [fault] * 10
    with pytest.raises(GatewayUnavailable):
        stripe.start(payment())
    assert len(stand_in.exchanges) == 4


def test_an_error_that_stripe_stored_under_the_key_does_not_block_the_payment(stripe, stand_in, payment):
    request = payment()
    stand_in.faults = [500]
    with pytest.raises(GatewayUnavailable):
        stripe.start(request)
    assert len(stand_in.exchanges) == 1  # Stripe said not to retry.
    assert stripe.start(request) == stripe.start(request)
    assert len(stand_in.account.sessions) == 1


def test_silence_ends_at_the_deadline(stripe, stand_in, payment, monkeypatch):
    assert 2 * 15 < calls.DEADLINE < 35
    monkeypatch.setattr(calls, "DEADLINE", 0.3)
    stand_in.faults = ["hang"]  # A retry would succeed, but there is no time left for one.
    with pytest.raises(GatewayUnavailable):
        stripe.start(payment())


def test_a_wrong_key_is_a_refusal_and_is_not_retried(stripe, stand_in, payment, settings):
    settings.STRIPE_SECRET_KEY = "sk_test_wrong"
    with pytest.raises(GatewayError, match="Invalid API key") as refusal:
        stripe.start(payment())
    assert (refusal.type, len(stand_in.exchanges)) == (GatewayError, 1)


def test_expiring_survives_a_lost_answer(stripe, stand_in, payment):
    charge = stripe.start(payment())
    stand_in.faults = ["drop"]
    assert stripe.expire(charge.reference).state == ChargeState.EXPIRED
