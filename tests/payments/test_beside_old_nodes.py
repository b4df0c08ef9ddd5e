"""0.1.0 goes on refunding between the migration and its last process's end, and knows nothing of `Refund` rows."""

from datetime import timedelta

import pytest
from django.core import mail
from django.db import transaction
from django.utils import timezone

from shop.infra.outbox import enqueue_mail
from shop.inventory.moving import move_units
from shop.orders.models import Order
from shop.orders.steps import cancel_order
from shop.payments.gateways.demo import DemoGateway
from shop.payments.models import Payment
from shop.payments.reconciling import reconcile
from tests.support.paying import state_of
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of


def refund_as_0_1_0(order, payment, reason):
    DemoGateway().refund(payment.reference, key=f"refund:{payment.id}")
    Payment.objects.filter(id=payment.id).update(state="refunded", refund_reason=reason)
    Order.objects.filter(id=order.id).update(payment_status="refunded")
    enqueue_mail(key=f"refunded:{payment.id}", to=[order.customer.email], subject="Refunded", text="By 0.1.0")


@pytest.mark.parametrize("reason", ["too_late", "staff"])
def test_reconciling_writes_down_an_old_nodes_refund_and_mails_nobody_twice(till, transactional_db, reason):
    make_sale(stock=1)
    order = buy(make_buyer())
    if reason == "too_late":
        payment = till.charge(till.start(order))
        cancel_order(order_id=order.id, customer_id=order.customer_id)
    else:
        payment = till.pay(order)
        Order.objects.update(status="refunded", restocked=True)
        with transaction.atomic():
            move_units({order.lines.get().offer_id: 1}, source="sold", target="available")
    refund_as_0_1_0(order, payment, reason)
    before, mails = state_of(order), len(mail.outbox)
    assert differences()

    reconcile(since=timezone.now() - timedelta(hours=1))

    assert (state_of(order), differences(), stock_of(), len(mail.outbox)) == (before, [], (1, 0, 0), mails)
    assert [(each.amount, each.reason) for each in payment.refunds.all()] == [(payment.amount, reason)]
