"""What every gateway promises. Add your own to the `outside` fixture."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from shop.payments.gateways import BadWebhook, ChargeState, GatewayError, GatewayUnavailable, RefundRefused, get_gateway


@pytest.fixture(params=["provider", "stand_in"])
def outside(request):
    """The provider's side."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def gateway(outside):
    return get_gateway()


@pytest.fixture
def charge(gateway, payment):
    return gateway.start(payment())


def test_a_started_charge_is_open_and_has_a_page(gateway, payment):
    request = payment()
    charge = gateway.start(request)
    assert (charge.payment_id, charge.amount, charge.currency) == (request.payment_id, 49_900, "USD")
    assert (charge.state, charge.refunded) == (ChargeState.OPEN, 0)
    assert charge.url.startswith("http://127.0.0.1:")
    assert gateway.fetch(charge.reference) == charge


def test_one_payment_started_many_times_at_once_is_one_charge(gateway, payment):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(gateway.start, [payment()] * 4))) == 1
        assert len(set(pool.map(gateway.start, [payment() for _ in range(4)]))) == 4


def test_starting_a_paid_payment_again_says_that_it_is_paid(gateway, outside, payment):
    request = payment()
    outside.pay(gateway.start(request).url)
    assert gateway.start(request).state == ChargeState.PAID


def test_a_payment_cannot_be_started_again_with_another_amount(gateway, payment):
    request = payment()
    gateway.start(request)
    with pytest.raises(GatewayError) as refusal:
        gateway.start(replace(request, amount=100))
    assert refusal.type is GatewayError


def test_a_declined_buyer_can_try_again(gateway, outside, charge):
    outside.decline(charge.url)
    assert gateway.fetch(charge.reference).state == ChargeState.OPEN
    outside.pay(charge.url)
    assert gateway.fetch(charge.reference).state == ChargeState.PAID


def test_expiring_is_safe_to_repeat(gateway, charge):
    assert [gateway.expire(charge.reference).state for _ in range(2)] == [ChargeState.EXPIRED] * 2


def test_expiring_a_paid_charge_reports_the_money(gateway, outside, charge):
    outside.pay(charge.url)
    assert gateway.expire(charge.reference).state == ChargeState.PAID


def test_a_repeated_refund_sends_the_money_back_once(gateway, outside, charge):
    outside.pay(charge.url)
    for key in ("first", "first", "second"):
        gateway.refund(charge.reference, key=f"{charge.payment_id}-{key}")
    found = gateway.fetch(charge.reference)
    assert (found.state, found.refunded) == (ChargeState.PAID, 49_900)


def test_a_part_goes_back_once_for_each_key_and_never_more_than_is_left(gateway, outside, charge):
    outside.pay(charge.url)
    for key in ("first", "first", "second") if gateway.refunds_parts else ():
        gateway.refund_part(charge.reference, amount=100, key=f"{charge.payment_id}-{key}")
    with pytest.raises(RefundRefused):
        gateway.refund_part(charge.reference, amount=49_701, key=f"{charge.payment_id}-third")
    assert gateway.fetch(charge.reference).refunded == (200 if gateway.refunds_parts else 0)


def test_an_unpaid_charge_cannot_be_refunded(gateway, charge):
    with pytest.raises(GatewayError, match="not paid"):
        gateway.refund(charge.reference, key="key")


@pytest.mark.parametrize("reference", ["unknown", "a/b?c", ""])
def test_an_unknown_reference_is_a_refusal_and_not_an_outage(gateway, reference):
    with pytest.raises(GatewayError) as refusal:
        gateway.fetch(reference)
    assert not isinstance(refusal.value, GatewayUnavailable)


def test_paying_and_refunding_each_send_an_event(gateway, outside, inbox, charge):
    outside.pay(charge.url)
    paid = inbox.next_event(gateway, charge)
    assert replace(paid.charge, url="") == replace(charge, state=ChargeState.PAID, url="")
    gateway.refund(charge.reference, key=str(charge.payment_id))
    refunded = inbox.next_event(gateway, charge)
    assert replace(refunded.charge, reference=charge.reference) == replace(paid.charge, refunded=49_900)
    assert refunded.id != paid.id


def test_expiring_sends_an_event(gateway, inbox, charge):
    gateway.expire(charge.reference)
    assert inbox.next_event(gateway, charge).charge.state == ChargeState.EXPIRED


def test_an_unsigned_webhook_is_refused(gateway):
    with pytest.raises(BadWebhook):
        gateway.read_webhook(b"{}", {})


def test_the_audit_sees_charges_with_their_refunds(gateway, outside, payment):
    since = datetime.now(UTC)
    unpaid, paid, refunded = (gateway.start(payment()) for _ in range(3))
    outside.pay(paid.url)
    outside.pay(refunded.url)
    gateway.refund(refunded.reference, key=str(refunded.payment_id))
    listed = {each.reference: (each.state, each.refunded) for each in gateway.charges(since=since)}
    assert listed == {unpaid.reference: ("open", 0), paid.reference: ("paid", 0), refunded.reference: ("paid", 49_900)}
    assert list(gateway.charges(since=since + timedelta(hours=1))) == []
