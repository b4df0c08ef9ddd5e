"""Disputes, refunds that fail, and going live, through the Stripe SDK."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core import mail
from django.core.management import call_command
from django.test import override_settings
from django.utils import timezone

from shop.accounts.models import User
from shop.infra.jobs import Run
from shop.infra.outbox.models import OutboxMessage
from shop.orders.models import Order
from shop.orders.steps import Disputed, fulfil_order
from shop.payments import jobs
from shop.payments.gateways import get_gateway
from shop.payments.models import Payment, Refund
from shop.payments.refunding import refund_order
from shop.payments.settling import settle
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of
from tests.support.stripe_till import StripeTill


@pytest.fixture
def stripe(stripe_till):
    make_sale(stock=3)
    User.objects.create_user("owner@example.com", is_staff=True, is_superuser=True)
    return stripe_till


@pytest.fixture
def paid(stripe):
    payment = stripe.take(buy(make_buyer()))
    mail.outbox.clear()
    return payment


def books(*names):
    assert differences() == []
    assert not OutboxMessage.objects.exclude(state="done").exists()
    return Order.objects.values_list(*names).get()


def subjects(*, staff):
    return [sent.subject.rpartition(": ")[2] for sent in mail.outbox if (sent.to == ["owner@example.com"]) == staff]


def test_a_disputed_order_is_neither_shipped_nor_refunded_until_it_is_won(stripe, paid):
    stripe.account.dispute(paid.reference), stripe.tell()
    for step in (fulfil_order, refund_order):
        with pytest.raises(Disputed):
            step(order_id=paid.order_id)
    stale = get_gateway().fetch(paid.reference)
    stripe.account.dispute(paid.reference, "won"), stripe.tell(), stripe.replay(), settle(stale)
    fulfil_order(order_id=paid.order_id), stripe.tell()
    assert books("status", "dispute", "charged_back") == ("fulfilled", "won", 0)
    assert subjects(staff=True) == ["a dispute is open", "a dispute is won"]


def test_a_lost_dispute_is_in_the_books_and_its_units_can_be_restocked(stripe, paid, capsys):
    stripe.account.dispute(paid.reference, "lost"), stripe.tell()
    assert books("status", "payment_status", "charged_back", "refunded") == ("paid", "refunded", 1000, 0)
    with pytest.raises(Disputed):
        fulfil_order(order_id=paid.order_id)
    call_command("audit")
    assert "Lost in disputes: $10.00" in capsys.readouterr().out
    assert refund_order(order_id=paid.order_id, restock=True).amount == 0
    stripe.tell()
    assert (books("status"), stock_of(), stripe.account.refunds) == (("refunded",), (3, 0, 0), {})


@pytest.mark.parametrize(
    ("status", "moved", "ours"),
    [
        ("warning_needs_response", [], "open"),
        ("appeal_under_review", [], "open"),
        ("warning_closed", [], "won"),
        ("prevented", [], "won"),
        ("prevented", [{"amount": -1000}], "lost"),
    ],
)
def test_each_of_stripes_statuses_is_understood(stripe, paid, status, moved, ours):
    stripe.account.dispute(paid.reference, status, balance_transactions=moved), stripe.tell()
    assert books("dispute") == (ours,)


@pytest.mark.parametrize(("end", "payment_status"), [("lost", "refunded"), ("won", "paid")])
def test_a_refund_that_meets_a_dispute_fails_once_and_does_not_park(stripe, paid, end, payment_status):
    refund_order(order_id=paid.order_id)
    stripe.account.dispute(paid.reference), stripe.tell()
    assert (books("dispute", "refunded"), "charge_disputed" in Refund.objects.get().failure) == (("open", 0), True)
    stripe.account.dispute(paid.reference, end), stripe.tell()
    assert (books("status", "payment_status"), subjects(staff=False)) == (("refunded", payment_status), [])


def test_a_dispute_whose_webhooks_never_came_is_found_by_the_audit_and_the_daily_look(stripe, paid, monkeypatch):
    monkeypatch.setattr("shop.audit.money.SECOND_LOOKS", 0)
    stripe.account.dispute(paid.reference)
    assert ["a dispute that is open" in each for each in differences()] == [True]
    jobs.reconcile_past_week(Run(timezone.now()))
    stripe.account.sessions[paid.reference]["created"] -= 60 * 86_400
    stripe.account.dispute(paid.reference, "lost")
    jobs.reconcile_past_week(Run(timezone.now()))
    assert Order.objects.get().dispute == "lost"


def test_a_key_that_may_not_read_disputes_still_stops_the_parcel(stripe, paid):
    stripe.forbidden = {"GET /v1/disputes"}
    stripe.account.dispute(paid.reference), stripe.tell()
    assert books("dispute") == ("open",)


@pytest.mark.parametrize("amount", [400, 1000])
def test_a_refund_that_fails_later_is_owed_again_and_can_be_repeated(stripe, paid, amount):
    refund_order(order_id=paid.order_id, amount=amount), stripe.tell()
    stripe.account.fail_refund(*stripe.account.refunds), stripe.tell(), stripe.replay()
    assert books("payment_status", "refunded") == ("paid", 0)
    assert (subjects(staff=True), subjects(staff=False)[1:]) == (["a refund failed"], ["a refund did not reach you"])
    refund_order(order_id=paid.order_id, amount=amount), stripe.tell(), stripe.replay()
    assert books("refunded") == (amount,)
    assert [refund.state for refund in Refund.objects.all()] == ["failed", "made"]


def test_part_refunds_in_the_dashboard_are_followed_and_so_is_the_failure_of_one(stripe, paid):
    for _ in range(12):  # More than come with a charge.
        stripe.refund_in_dashboard(paid.reference, amount=50)
    stripe.replay()
    assert (books("status", "refunded"), len(subjects(staff=False))) == (("paid", 600), 1)
    stripe.account.fail_refund(next(iter(stripe.account.refunds))), stripe.tell()
    assert books("refunded") == (550,)
    stripe.refund_in_dashboard(paid.reference, amount=20), stripe.tell()
    assert books("refunded") == (570,)
    assert refund_order(order_id=paid.order_id).amount == 430


def test_a_test_key_shows_and_its_payments_do_not_trouble_a_shop_that_has_gone_live(stripe, paid, admin_client, capsys):
    pages, held = ("/", "/admin/"), buy(make_buyer())
    assert all("Test mode" in admin_client.get(page).text for page in pages)
    stripe.pay(stripe.start(held).url)

    with StripeTill(live=True) as live, override_settings(**live.settings):
        assert not any("Test mode" in admin_client.get(page).text for page in pages)
        assert live.deliver(stripe.account.events[-1]) == 400
        live.take(held)
        assert dict(Order.objects.values_list("id", "is_test")) == {paid.order_id: True, held.id: False}
        call_command("audit")
        assert "Test payments, in which no money moved: 1" in capsys.readouterr().out
        refund_order(order_id=paid.order_id, restock=True), live.tell()
        assert (Payment.objects.get(id=paid.id).state, stock_of(), differences()) == ("refunded", (2, 0, 1), [])


def test_the_upgrade_finds_the_sandbox_payments_that_were_stored_without_a_mark(stripe, paid):
    Payment.objects.update(is_test=False), Order.objects.update(is_test=False)
    import_module("shop.payments.migrations.0003_earlier_refunds").mark_sandbox_payments(apps, None)
    with StripeTill(live=True) as live, override_settings(**live.settings):
        assert books("is_test") == (True,)


def test_older_sessions_are_followed_after_site_url_changes_and_a_strangers_are_not(stripe, settings):
    payment, strangers = stripe.start(buy(make_buyer())), stripe.start(buy(make_buyer()))
    Payment.objects.filter(id=strangers.id).delete()
    settings.SITE_URL = "https://new.example.com"
    stripe.pay(payment.url), stripe.pay(strangers.url), stripe.tell()
    stripe.refund_in_dashboard(payment.reference, amount=100), stripe.tell()
    assert (Order.objects.get(status="paid").refunded, differences()) == (100, [])
    call_command("reconcile", f"--since={payment.created_at.isoformat()}")  # It fails if it lists a charge.
