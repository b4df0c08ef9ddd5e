from datetime import timedelta
from functools import partial

import pytest
from django.core import mail
from django.utils import timezone

from shop.accounts.models import User
from shop.dashboard.jobs import mail_daily_summary
from shop.infra.jobs import Run
from shop.infra.outbox.delivery import retry
from shop.infra.outbox.models import OutboxMessage
from shop.infra.refusals import Invalid, Refusal
from shop.orders.models import Address, Order
from shop.orders.steps import fulfil_order
from shop.payments import refunding
from shop.payments.gateways import GatewayUnavailable
from shop.payments.gateways.demo import DemoGateway
from shop.payments.models import Refund
from shop.payments.refunding import refund_order
from shop.payments.starting import start_payment
from shop.sales.models import Offer
from tests.support.gateway import SECRET, signed
from tests.support.paying import ADDRESS, state_of
from tests.support.racing import meanwhile, outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of


@pytest.fixture
def paid(till):
    """Two of A and one of B at $10, and $5 for shipping."""
    make_sale(stock={"A": 2, "B": 1}, limit=2, shipping_fee=500)
    till.pay(order := buy(make_buyer(), {"A": 2, "B": 1}))
    state_of(order), mail.outbox.clear()
    return order


def units(order, **by_sku):
    return {line.id: by_sku[line.sku] for line in order.lines.all() if line.sku in by_sku}


def refunded(order):
    return Order.objects.get(id=order.id).refunded


def test_a_refund_never_leaves_an_empty_parcel_to_ship(till, paid):
    everything = units(paid, A=2, B=1)
    with pytest.raises(Invalid, match=r"nothing to ship.*\$35\.00"):
        refund_order(order_id=paid.id, lines=everything, amount=3000, restock=True)
    assert (state_of(paid), refunded(paid), stock_of()) == (("paid", "paid"), 0, (0, 0, 2))
    fulfil_order(order_id=paid.id)  # A return may have a fee.
    refund_order(order_id=paid.id, lines=everything, amount=2800, restock=True)
    assert (state_of(paid), till.kept(paid), stock_of(), differences()) == (("fulfilled", "paid"), 700, (2, 0, 0), [])


def test_an_amount_goes_back_and_the_order_stands(till, paid):
    refund_order(order_id=paid.id, amount=300)
    assert (state_of(paid), refunded(paid), till.kept(paid), differences()) == (("paid", "paid"), 300, 3200, [])
    assert ["part of your order. $3.00" in sent.body for sent in mail.outbox] == [True]
    refund_order(order_id=paid.id, amount=3200)
    assert (state_of(paid), till.kept(paid), differences()) == (("refunded", "refunded"), 0, [])


def test_lines_go_back_with_or_without_their_units(till, paid):
    assert refund_order(order_id=paid.id, lines=units(paid, A=1), restock=True).amount == 1000
    assert refund_order(order_id=paid.id, lines=units(paid, A=1)).amount == 1000
    assert (state_of(paid), stock_of("A"), till.kept(paid), differences()) == (("paid", "paid"), (1, 0, 1), 1500, [])
    refund_order(order_id=paid.id, restock=True)
    assert state_of(paid) == ("refunded", "refunded")
    assert (stock_of("A"), stock_of("B"), differences()) == ((1, 0, 1), (1, 0, 0), [])


@pytest.mark.parametrize(("shipped", "amount", "status"), [(False, 3500, "refunded"), (True, 3000, "fulfilled")])
def test_the_last_units_take_shipping_with_them_unless_it_was_used(paid, shipped, amount, status):
    if shipped:
        fulfil_order(order_id=paid.id)
    assert refund_order(order_id=paid.id, lines=units(paid, A=2, B=1), restock=True).amount == amount
    assert (state_of(paid)[0], stock_of("A"), differences()) == (status, (2, 0, 0), [])


def test_what_cannot_be_refunded_is_refused_and_changes_nothing(paid):
    refund_order(order_id=paid.id, lines=units(paid, A=1), shipping=True, key="first")
    for asked, code in [
        ({"amount": 2001}, "more_than_is_left"),
        ({"amount": 10**30}, "more_than_is_left"),
        ({"lines": units(paid, A=2)}, "more_than_is_left"),
        ({"shipping": True}, "more_than_is_left"),
        ({"amount": 0}, "invalid"),
        ({"amount": -1}, "invalid"),
        ({"lines": {}}, "invalid"),
        ({"lines": units(paid, A=0)}, "invalid"),
        ({"lines": units(paid, A=-1)}, "invalid"),
        ({"lines": {0: 1}}, "invalid"),
        ({"amount": 1, "restock": True}, "invalid"),
        ({"key": "a\0"}, "invalid"),
        ({"amount": 1, "key": "first"}, "key_reused"),
        ({"amount": 1, "left_seen": 3500}, "order_changed"),
    ]:
        with pytest.raises(Refusal) as refusal:
            refund_order(order_id=paid.id, **asked)
        assert (refusal.value.code, Refund.objects.count()) == (code, 1), asked


@pytest.mark.parametrize("locked", [True, False], ids=["locked", "control"])
def test_refunds_at_once_never_come_to_more_than_is_left(paid, monkeypatch, locked):
    refund = partial(refund_order, order_id=paid.id, amount=2000)
    if locked:
        assert outcomes(race([refund] * 4)) == {"ok": 1, "more_than_is_left": 3}
    else:
        monkeypatch.setattr(refunding, "lock_order", lambda order_id: Order.objects.get(id=order_id))
        meanwhile(monkeypatch, refunding, "worth_of", refund, after=True)
        refund()
    assert any("its refunds come to 4000" in each for each in differences()) != locked


@pytest.mark.parametrize(("key", "kept"), [("one", 3400), ("", 3100)], ids=["keyed", "control"])
def test_one_key_sent_many_times_at_once_is_one_refund(till, paid, key, kept):
    assert outcomes(race([partial(refund_order, order_id=paid.id, amount=100, key=key)] * 4)) == {"ok": 4}
    state_of(paid)
    assert (till.kept(paid), differences()) == (kept, [])


def test_the_buyer_hears_only_once_the_gateway_has_answered_and_a_repeat_sends_nothing(till, paid, monkeypatch):
    def lose_the_answer(*args, **options):
        monkeypatch.undo()
        DemoGateway.refund_part(*args, **options)
        raise GatewayUnavailable

    monkeypatch.setattr(DemoGateway, "refund_part", lose_the_answer)
    refund_order(order_id=paid.id, amount=300)
    state_of(paid)
    assert (refunded(paid), mail.outbox, differences()) == (0, [], [])
    retry(OutboxMessage.objects.all()), state_of(paid)
    assert (refunded(paid), till.kept(paid), len(mail.outbox)) == (300, 3200, 1)


def test_a_refund_that_the_dashboard_has_left_no_room_for_fails_and_the_books_follow(till, paid):
    refund_order(order_id=paid.id, amount=2000)
    DemoGateway().refund_part((payment := paid.payments.get()).reference, amount=3000, key="by hand")
    till.tell(payment), state_of(paid)
    assert (refunded(paid), till.kept(paid), differences()) == (3000, 500, [])
    assert Refund.objects.get(at_gateway=False).state == "failed"


@pytest.mark.parametrize(
    ("finding", "tamper"),
    [
        ("lines and adjustments come to 3501", lambda: change_adjustment(amount=501)),
        ("its shipping lines come to 0", lambda: change_adjustment(kind="fee")),
        ("stock says 1 sold, the recount says 2", lambda: Refund.objects.update(restock=False)),
        ("says 1000 for refunded, and its payments say 999", lambda: Refund.objects.update(amount=999)),
        ("more units were refunded", lambda: Refund.objects.update(units={"0": 1})),
    ],
)
def test_the_audit_fails_on_a_sum_or_a_refund_that_was_tampered_with(paid, monkeypatch, finding, tamper):
    monkeypatch.setattr("shop.audit.money.SECOND_LOOKS", 0)
    refund_order(order_id=paid.id, lines=units(paid, A=1), restock=True), state_of(paid)
    tamper()
    assert any(finding in difference for difference in differences())


def change_adjustment(**changes):
    Order.objects.update(stored_adjustments=[Order.objects.get().stored_adjustments[0] | changes])


def test_the_daily_summary_takes_part_refunds_off(paid):
    User.objects.create_user("owner@example.com", is_staff=True, is_superuser=True)
    for amount in (300, 200):
        refund_order(order_id=paid.id, amount=amount), state_of(paid)
    mail_daily_summary(Run(timezone.now() + timedelta(days=1))), state_of(paid)
    assert "Drop: $35.00 from 1 order\nRefunds: -$5.00 from 1 order\n" in mail.outbox[-1].body


def test_the_buyer_of_a_free_order_is_told_of_its_refund(till):
    make_sale(stock=2, limit=2)
    Offer.objects.update(price=0)
    start_payment(order := buy(make_buyer(), 2), Address(**ADDRESS))
    refund_order(order_id=order.id, lines=units(order, A=1), restock=True)
    assert state_of(order) == ("paid", "paid")
    refund_order(order_id=order.id, restock=True)
    assert (state_of(order), stock_of(), differences()) == (("refunded", "refunded"), (2, 0, 0), [])
    assert "We have refunded your order." in mail.outbox[-1].body


def test_a_gateway_written_for_0_1_0_takes_payments_and_full_refunds_and_refuses_a_part(till, settings, client):
    settings.PAYMENT_GATEWAY = "tests.payments.acme_of_0_1_0.AcmeGateway"
    settings.ACME_URL, settings.ACME_SECRET = till.provider.url, SECRET
    make_sale(stock=1)
    body, headers = signed(till.events(till.charge(till.start(order := buy(make_buyer()))))[-1])
    assert client.post("/webhooks/acme", body, "application/json", headers=headers).status_code == 200
    with pytest.raises(Refusal, match="can only refund all"):
        refund_order(order_id=order.id, amount=999)
    assert (state_of(order), till.kept(order)) == (("paid", "paid"), 1000)
    refund_order(order_id=order.id, amount=1000)
    assert (state_of(order), till.kept(order), differences()) == (("refunded", "refunded"), 0, [])
