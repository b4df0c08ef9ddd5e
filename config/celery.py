"""Celery: `celery --app=config.celery worker`, and `beat`."""

import logging
import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

from shop.infra.request_id import accept, request_id
from shop.monitoring.logs.setup import log_uncaught_errors
from shop.monitoring.metrics.sharing import share_between_celery_processes

REQUEST_ID_HEADER = "shop_request_id"

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

signals.import_modules.connect(share_between_celery_processes)

app = Celery("doorbuster")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # Or only this thread would know the app.
app.autodiscover_tasks()
app.steps["worker"].add("shop.infra.jobs.broker:SignalLife")
app.steps["worker"].add("shop.monitoring.metrics.worker:ServeMetrics")


def log_as_django_does(**kwargs: Any) -> None:
    """With a receiver for this signal, Celery leaves `LOGGING` alone. These three would log every pulse."""
    for name in ("celery.beat", "celery.worker.strategy", "celery.app.trace"):
        logging.getLogger(name).setLevel(logging.WARNING)


def size_database_pool(**kwargs: Any) -> None:
    """DATABASE_POOL_SIZE is meant for web threads. Leases and deliveries have threads of their own."""
    database: dict[str, Any] = settings.DATABASES["default"]
    database["OPTIONS"]["pool"]["max_size"] = 3 * settings.OUTBOX_THREADS + 2


def send_request_id(headers: dict[str, Any], **kwargs: Any) -> None:
    if current := request_id.get():
        headers[REQUEST_ID_HEADER] = current


def take_request_id(task: Any, **kwargs: Any) -> None:
    """A task that no request sent gets an id of its own."""
    if not task.request.is_eager:
        request_id.set(accept(task.request.get(REQUEST_ID_HEADER)))


def drop_request_id(task: Any, **kwargs: Any) -> None:
    if not task.request.is_eager:
        request_id.set("")


signals.before_task_publish.connect(send_request_id)
signals.task_prerun.connect(take_request_id)
signals.task_postrun.connect(drop_request_id)
signals.beat_init.connect(log_uncaught_errors)
signals.celeryd_init.connect(log_uncaught_errors)
signals.setup_logging.connect(log_as_django_does)
signals.celeryd_init.connect(size_database_pool)
