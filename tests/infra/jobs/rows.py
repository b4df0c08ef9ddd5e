"""Runs as they would be after time has passed."""

from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone

from shop.infra.jobs.models import JobRun
from shop.infra.jobs.work import OPEN


def due_run(job, ago=timedelta(seconds=1), **fields):
    time = timezone.now().replace(microsecond=0) - ago
    return JobRun.objects.create(job=job, scheduled_for=time, due_at=time, **fields)


def end_waiting(model):
    """Let every backoff and lease run out."""
    model.objects.filter(OPEN, attempts__gt=0).update(due_at=Now())
