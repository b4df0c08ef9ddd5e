from datetime import datetime, time, timedelta

from django.conf import settings
from django.db.models import Count, Sum
from django.template.loader import render_to_string
from django.utils import timezone

from shop.accounts.models import User
from shop.catalog.money import format_money
from shop.infra.jobs import Run, job
from shop.infra.outbox import enqueue_mail
from shop.orders.models import Order, Status
from shop.payments.models import Payment, RefundReason, State

from .control import auditing  # noqa: F401  (So that workers know its handler.)


@job(cron="0 7 * * *")
def mail_daily_summary(run: Run) -> None:
    """Yesterday's takings, to the staff who may see orders."""
    day = timezone.localdate(run.scheduled_for) - timedelta(days=1)
    start, end = (timezone.make_aware(datetime.combine(each, time())) for each in (day, day + timedelta(days=1)))
    paid = Order.objects.filter(paid_at__gte=start, paid_at__lt=end)
    refunded = Payment.objects.filter(state=State.REFUNDED, changed_at__gte=start, changed_at__lt=end)
    # Money that came too late, or twice, was never counted as takings.
    refunded = refunded.filter(order__paid_at__isnull=False).exclude(refund_reason=RefundReason.PAID_TWICE)
    sales = paid.values_list("sale__name", "currency").annotate(Count("id"), Sum("total")).order_by("sale__name")
    refunds = refunded.values_list("currency").annotate(Count("id"), Sum("amount")).order_by()
    context = {
        "day": day,
        "rows": [
            *((name, count, format_money(total, currency)) for name, currency, count, total in sales),
            *(("Refunds", count, format_money(-total, currency)) for currency, count, total in refunds),
        ],
        "to_ship": Order.objects.filter(status=Status.PAID).count(),
    }
    staff = User.objects.filter(is_staff=True, is_active=True)
    enqueue_mail(
        key=f"daily-summary:{day}",
        to=[user.email for user in staff if user.has_perm("orders.view_order")],
        subject=f"[{settings.SHOP_NAME}] Sales on {day}",
        text=render_to_string("dashboard/summary.txt", context),
    )
