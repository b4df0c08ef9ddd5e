from datetime import datetime, time, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, F, QuerySet, Sum
from django.db.models.expressions import Combinable
from django.template.loader import render_to_string
from django.utils import timezone

from shop.accounts.models import User
from shop.catalog.money import format_money
from shop.infra.jobs import Run, job
from shop.infra.outbox import enqueue_mail
from shop.orders.models import Order, Status
from shop.orders.steps import CONTESTED
from shop.payments.models import Payment, Refund, RefundReason, RefundState

from .control import auditing  # noqa: F401  (So that workers know its handler.)


@job(cron="0 7 * * *")
def mail_daily_summary(run: Run) -> None:
    """Yesterday's takings, to the staff who may see orders."""
    day = timezone.localdate(run.scheduled_for) - timedelta(days=1)
    start, end = (timezone.make_aware(datetime.combine(each, time())) for each in (day, day + timedelta(days=1)))
    paid = Order.objects.filter(paid_at__gte=start, paid_at__lt=end)
    real = paid.filter(is_test=False)
    sales = real.values_list("sale__name", "currency").annotate(Count("id"), Sum("total")).order_by("sale__name")
    # Money that came too late, or twice, was never counted as takings.
    refunds = Refund.objects.filter(reason=RefundReason.STAFF, amount__gt=0, order__is_test=False)
    failed = refunds.filter(state=RefundState.FAILED, made_at__isnull=False, changed_at__gte=start, changed_at__lt=end)
    lost = Payment.objects.filter(charged_back__gt=0, is_test=False, dispute_as_of__gte=start, dispute_as_of__lt=end)
    tests = paid.filter(is_test=True).values_list("currency").annotate(Count("id"), Sum("total"))
    others = {
        "Refunds": _by_currency(refunds.filter(made_at__gte=start, made_at__lt=end), -F("amount")),
        "Refunds that failed, and are owed": _by_currency(failed, F("amount")),
        "Lost disputes": _by_currency(lost, -F("charged_back")),
        "Test payments, with no money": list(tests),
    }
    context = {
        "day": day,
        "rows": [
            *((name, count, format_money(total, currency)) for name, currency, count, total in sales),
            *(
                (name, count, format_money(total, currency))
                for name, rows in others.items()
                for currency, count, total in rows
            ),
        ],
        "to_ship": Order.objects.filter(status=Status.PAID).exclude(dispute__in=CONTESTED).count(),
    }
    staff = User.objects.filter(is_staff=True, is_active=True)
    enqueue_mail(
        key=f"daily-summary:{day}",
        to=[user.email for user in staff if user.has_perm("orders.view_order")],
        subject=f"[{settings.SHOP_NAME}] Sales on {day}",
        text=render_to_string("dashboard/summary.txt", context),
    )


def _by_currency(rows: QuerySet[Any], amount: Combinable) -> list[tuple[str, int, int]]:
    return list(rows.order_by().values_list("order__currency").annotate(Count("order", distinct=True), sum=Sum(amount)))
