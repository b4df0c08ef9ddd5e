"""The same report, scheduled in two ways."""

from datetime import datetime, timedelta

from celery import shared_task
from django.db import connection
from django.utils import timezone

from shop.infra.jobs import Run, job

from . import EVERY_SECONDS


@shared_task(name="lab.report_without_claim")  # type: ignore[untyped-decorator]
def report_without_claim() -> None:
    _write_report("without", timezone.now())


@job(every=timedelta(seconds=EVERY_SECONDS))
def report_with_claim(run: Run) -> None:
    _write_report("with", run.scheduled_for)


def _write_report(claim: str, moment: datetime) -> None:
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO lab_reports VALUES (%s, %s)", [claim, moment])
