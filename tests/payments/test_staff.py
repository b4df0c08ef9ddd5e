from datetime import timedelta
from functools import partial

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.core import mail
from django.utils import timezone

from shop.accounts.models import User
from shop.dashboard.jobs import mail_daily_summary
from shop.infra.jobs import Run
from shop.infra.outbox.delivery import retry
from shop.infra.outbox.models import OutboxMessage
from shop.orders.refusals import WrongState
from shop.orders.steps import cancel_order, fulfil_order
from shop.payments.refunding import refund_order
from tests.support.paying import state_of
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of


@pytest.fixture
def paid(till):
    make_sale(stock=2)
    till.pay(order := buy(make_buyer()))
    state_of(order)
    mail.outbox.clear()
    return order


def staff(email, *permissions):
    user = User.objects.create_user(email, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return user


def act(client, action, order, **fields):
    form = {"action": action, "_selected_action": order.pk, **fields}
    return client.post("/admin/orders/order/", form, follow=True)


@pytest.mark.parametrize(("fields", "stock"), [({"restock": "on"}, (2, 0, 0)), ({}, (1, 0, 1))])
def test_staff_refund_with_or_without_restocking_after_confirming(till, paid, admin_client, fields, stock):
    assert "$10.00" in act(admin_client, "refund", paid).text
    assert state_of(paid) == ("paid", "paid")
    act(admin_client, "refund", paid, confirmed="yes", **fields)
    assert (state_of(paid), till.kept(paid), stock_of()) == (("refunded", "refunded"), 0, stock)
    assert (["refunded" in sent.subject for sent in mail.outbox], LogEntry.objects.count()) == ([True], 1)
    assert differences() == []


def test_fulfilling_and_refunding_each_need_their_permission(paid, client):
    client.force_login(staff("packer@example.com", "view_order", "fulfil_order"))
    act(client, "refund", paid, confirmed="yes")
    act(client, "fulfil", paid)
    assert state_of(paid) == ("fulfilled", "paid")
    assert "cannot be fulfilled" in act(client, "fulfil", paid).text
    assert ["has shipped" in sent.subject for sent in mail.outbox] == [True]


def test_two_refunds_at_once_restock_once(paid):
    assert outcomes(race([partial(refund_order, order_id=paid.id, restock=True)] * 4)) == {"ok": 1, "wrong_state": 3}
    assert (state_of(paid), stock_of()) == (("refunded", "refunded"), (2, 0, 0))


def test_an_unpaid_order_can_be_neither_fulfilled_nor_refunded(paid):
    held = buy(make_buyer())
    for step in (fulfil_order, partial(refund_order, restock=True)):
        with pytest.raises(WrongState):
            step(order_id=held.id)


def test_a_refund_stays_owed_while_the_gateway_is_down(till, paid):
    till.provider.stop()
    refund_order(order_id=paid.id, restock=False)
    assert (state_of(paid), mail.outbox) == (("refunded", "paid"), [])
    till.provider.start()
    retry(OutboxMessage.objects.all())
    assert (state_of(paid), till.kept(paid)) == (("refunded", "refunded"), 0)


def test_the_daily_summary_goes_once_to_staff_who_may_see_orders(till, paid):
    late = buy(make_buyer())
    payment = till.charge(till.start(late))
    cancel_order(order_id=late.id, customer_id=late.customer_id)
    till.tell(payment), state_of(late), mail.outbox.clear()
    staff("boss@example.com", "view_order"), staff("editor@example.com")
    for days in (1, 1, 2):
        mail_daily_summary(Run(timezone.now() + timedelta(days=days)))
    state_of(paid)
    today, tomorrow = mail.outbox
    assert today.to == ["boss@example.com"]
    assert "Drop: $10.00 from 1 order\n\nPaid orders waiting to ship: 1" in today.body
    assert "Nothing was paid" in tomorrow.body
