"""Mail those who asked, shortly before a sale opens."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from shop.accounts.models import User
from shop.infra import outbox
from shop.sales.gone import refusing_what_is_gone
from shop.sales.models import Sale, SaleState
from shop.snapshots.availability import SaleTerms
from shop.waiting.refusals import EmailNotVerified

from .mail import mail_reminder
from .models import Reminder
from .refusals import AlreadyOpen

NOTICE = timedelta(hours=1)
TOO_LATE = timedelta(minutes=5)  # After the opening. It is for those who ask in the last seconds.
BATCH = 1000


@refusing_what_is_gone()
def ask_for_reminder(sale: SaleTerms, customer: User) -> None:
    if sale.state(timezone.now()) != SaleState.UPCOMING:
        raise AlreadyOpen
    if not customer.is_confirmed:
        raise EmailNotVerified
    Reminder.objects.get_or_create(sale_id=sale.id, customer=customer)


def send_due() -> int:
    """One batch for each sale. If a sale is put off by more than the notice, they are told again."""
    now, count = timezone.now(), 0
    for sale in Sale.objects.published().unfinished().filter(starts_at__range=(now - TOO_LATE, now + NOTICE)):
        untold = sale.reminders.filter(Q(mailed_for=None) | Q(mailed_for__lt=sale.starts_at - NOTICE))
        with transaction.atomic(durable=True):
            ids = list(untold.select_for_update(skip_locked=True).values_list("id", flat=True)[:BATCH])
            Reminder.objects.filter(pk__in=ids).update(mailed_for=sale.starts_at)
            opening = int(sale.starts_at.timestamp())
            outbox.enqueue_many(mail_reminder, {f"reminder:{each}:{opening}": {"reminder_id": each} for each in ids})
        count += len(ids)
    return count
