"""An audit of a big sale takes longer than a request may, so a worker runs it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from shop.accounts.models import User
from shop.audit.report import audit
from shop.dashboard.models import LatestAudit
from shop.infra import outbox
from shop.sales.models import Sale

from .steps import NothingToDo

GIVE_UP_AFTER = timedelta(minutes=15)
DIFFERENCES_SHOWN = 20


def ask_for_audit(sale: Sale, *, by: User) -> str:
    now = timezone.now()
    with transaction.atomic(durable=True):
        _, is_first = LatestAudit.objects.get_or_create(sale=sale, defaults={"asked_at": now})
        over = LatestAudit.objects.filter(Q(finished_at__isnull=False) | Q(asked_at__lt=now - GIVE_UP_AFTER), sale=sale)
        if not (is_first or over.update(asked_at=now, finished_at=None)):
            raise NothingToDo("An audit is already under way.")
        entry = sale.journal.create(text="Asked for an audit.", made_by=by)
        outbox.enqueue(audit_sale, key=f"audit:{entry.pk}", sale_id=sale.pk)
    return entry.text


@outbox.handler
def audit_sale(message: outbox.Message, *, sale_id: int) -> None:
    if asked := LatestAudit.objects.filter(sale=sale_id, finished_at=None).first():
        found = audit(Sale.objects.filter(pk=sale_id)).differences
        LatestAudit.objects.filter(sale=sale_id, asked_at=asked.asked_at).update(
            finished_at=timezone.now(), difference_count=len(found), first_differences=found[:DIFFERENCES_SHOWN]
        )
