from typing import Any

from django.db import migrations
from django.db.models import F


def add_rows(apps: Any, schema_editor: Any) -> None:
    """Until now a refund was only a state of its payment, and was always whole."""
    Payment, Refund = apps.get_model("payments", "Payment"), apps.get_model("payments", "Refund")
    Order = apps.get_model("orders", "Order")
    sent_back = Payment.objects.filter(state__in=["refunding", "refunded"], refunds=None)
    for payment in sent_back.select_related("order").order_by("-refund_reason", "created_at"):
        order, is_made = payment.order, payment.state == "refunded"
        is_of_order = (
            payment.refund_reason in {"", "staff"}
            and order.status == "refunded"
            and not order.refunds.filter(reason="staff").exists()
        )
        if not is_of_order and not payment.refund_reason:
            payment.refund_reason = "unused"
            payment.save(update_fields=["refund_reason"])
        Refund.objects.create(
            id=payment.id,
            order=order,
            payment=payment,
            amount=payment.amount,
            units={str(line.id): line.quantity for line in order.lines.all()} if is_of_order else {},
            shipping=is_of_order,
            restock=is_of_order and order.restocked,
            reason=payment.refund_reason or "staff",
            at_gateway=payment.refund_reason in {"", "unused"},
            state="made" if is_made else "owed",
            created_at=payment.changed_at,
            changed_at=payment.changed_at,
            made_at=payment.changed_at if is_made else None,
        )
        if is_of_order and is_made:
            Order.objects.filter(id=order.id).update(refunded=F("total"))


def mark_sandbox_payments(apps: Any, schema_editor: Any) -> None:
    tests = apps.get_model("payments", "Payment").objects.filter(gateway="stripe", reference__startswith="cs_test_")
    tests.update(is_test=True)
    paid = tests.exclude(state__in=["open", "closed"]).filter(refund_reason__in=["", "staff"])
    apps.get_model("orders", "Order").objects.filter(id__in=paid.values("order")).update(is_test=True)


class Migration(migrations.Migration):
    dependencies = [("payments", "0002_refunds_and_disputes")]

    operations = [
        migrations.RunPython(add_rows, migrations.RunPython.noop),
        migrations.RunPython(mark_sandbox_payments, migrations.RunPython.noop),
    ]
