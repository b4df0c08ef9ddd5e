"""The one Celery task that jobs need."""

import logging

from celery import shared_task
from django.conf import settings
from django.db import OperationalError, connections

from .running import run_due_jobs

logger = logging.getLogger(__name__)


@shared_task(  # type: ignore[untyped-decorator]
    name="jobs.pulse", soft_time_limit=settings.JOB_TIME_LIMIT, time_limit=settings.JOB_TIME_LIMIT + 10
)
def pulse() -> None:
    try:
        run_due_jobs()
    except OperationalError as error:
        # One line, since it repeats with every pulse while the database is away.
        logger.error("pulse_failed", extra={"error": error})
    finally:
        connections.close_all()  # Back to the pool, which checks them before their next use.
