"""Delete old rows without holding many locks or meeting the statement timeout."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Expression, QuerySet
from django.db.models.functions import Now

BATCH = 1000


def retention_start() -> Expression:
    return Now() - timedelta(days=settings.JOB_RETENTION_DAYS)


def delete_in_batches(rows: QuerySet) -> None:
    while rows.filter(pk__in=rows.values("pk")[:BATCH]).delete()[0]:
        pass
