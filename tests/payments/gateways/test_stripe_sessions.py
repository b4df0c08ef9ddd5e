import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from shop.payments.gateways import ChargeState, GatewayError, GatewayUnavailable
from shop.payments.gateways.stripe_checkout import gateway, sessions


def hold(**length):
    return datetime.now(UTC) + timedelta(**length)


def test_a_session_offers_only_cards_at_the_orders_own_price(stripe, stand_in, payment):
    stripe.start(payment())
    sent = stand_in.exchanges[0].parameters
    assert sent["allowed_payment_method_types"] == ["card"]
    assert sent["adaptive_pricing"] == {"enabled": False}
    assert sent["customer_email"] == "buyer@example.com"


def test_an_account_that_came_with_managed_payments_on_can_sell(stripe, stand_in, payment):
    stand_in.account.managed_payments = True
    assert stripe.start(payment()).state == ChargeState.OPEN


def test_the_shops_text_stays_text(stripe, stand_in, payment):
    stripe.start(payment(description="Tee&mode=setup [xl] ☕" + "x" * 300, email=""))
    sent = stand_in.exchanges[0].parameters
    name = sent["line_items"][0]["price_data"]["product_data"]["name"]
    assert (name[:21], len(name), sent["mode"]) == ("Tee&mode=setup [xl] ☕", 250, "payment")
    assert "customer_email" not in sent


@pytest.mark.parametrize(("minutes", "lasts"), [(0, 34), (10, 44), (600, 634), (1_430, 1_440), (-60, 1_440)])
def test_a_session_ends_soon_after_the_hold_where_stripe_allows_it(stripe, stand_in, payment, minutes, lasts):
    charge = stripe.start(payment(expires_at=hold(minutes=minutes)))
    assert (stand_in.account.sessions[charge.reference]["expires_at"] - time.time()) / 60 == pytest.approx(lasts, abs=1)
    assert len(stand_in.exchanges) == 1


@pytest.mark.parametrize(("hold_minutes", "later"), [(10, 5), (10, 20), (1_430, 60)])
def test_a_repeat_minutes_later_gives_the_same_session(stripe, stand_in, payment, monkeypatch, hold_minutes, later):
    request = payment(expires_at=hold(minutes=hold_minutes))
    first = stripe.start(request)

    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return hold(minutes=later)

    monkeypatch.setattr(sessions, "datetime", Later)
    assert stripe.start(request) == first
    assert len(stand_in.account.sessions) == 1


@pytest.mark.parametrize(
    ("currency", "ours", "stripes"),
    [
        ("USD", 1_250, 1_250),
        ("TWD", 1_250, 1_250),
        ("JPY", 500, 500),
        ("VND", 250_000, 250_000),
        ("MGA", 5_000, 5_000),
        ("ISK", 500, 50_000),
        ("HUF", 500, 50_000),
        ("IDR", 50_000, 5_000_000),
        ("COP", 50_000, 5_000_000),
        ("KWD", 1_250, 1_250),
    ],
)
def test_amounts_go_out_in_stripes_unit_and_come_back_in_ours(stripe, stand_in, payment, currency, ours, stripes):
    charge = stripe.start(payment(amount=ours, currency=currency))
    assert stand_in.account.sessions[charge.reference]["amount_total"] == stripes
    stand_in.pay(charge.url)
    stripe.refund(charge.reference, key="key")
    for seen in (
        stripe.fetch(charge.reference),
        stripe.read_webhook(*stand_in.signed(stand_in.account.events[-1])).charge,
    ):
        assert (seen.amount, seen.refunded, seen.currency) == (ours, ours, currency)


def test_an_amount_is_never_rounded(stripe, stand_in, payment):
    with pytest.raises(GatewayError, match="exactly 1255 minor units of LYD"):
        stripe.start(payment(amount=1_255, currency="LYD"))
    assert stand_in.exchanges == []


def test_a_completed_session_whose_money_has_not_come_is_not_paid(stripe, stand_in, payment):
    charge = stripe.start(payment())
    stand_in.account.sessions[charge.reference]["status"] = "complete"
    assert stripe.fetch(charge.reference).state == ChargeState.OPEN
    with pytest.raises(GatewayUnavailable, match="cannot close"):
        stripe.expire(charge.reference)


def test_the_audit_pages_through_rate_limits_and_skips_other_sites(stripe, stand_in, payment, monkeypatch):
    monkeypatch.setattr(gateway, "PAGE_SIZE", 2)
    started = [stripe.start(payment()).reference for _ in range(5)]
    stand_in.account.sessions[started[1]]["metadata"] = None
    stand_in.account.sessions[started[2]]["metadata"] = {"shop": "https://staging.example.com"}
    stand_in.faults = [None, 429]
    listed = [charge.reference for charge in stripe.charges(since=hold(hours=-1))]
    assert listed == [started[4], started[3], started[0]]


def test_no_telemetry_is_sent(stripe, stand_in, payment):
    stripe.fetch(stripe.start(payment()).reference)
    headers = stand_in.exchanges[-1].headers
    assert "X-Stripe-Client-Telemetry" not in headers
    assert not {"telemetry_id", "platform"} & json.loads(headers["X-Stripe-Client-User-Agent"]).keys()
