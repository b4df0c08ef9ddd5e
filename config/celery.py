"""Celery: `celery --app=config.celery worker`, and `beat`."""

import logging
import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

from shop.infra.logs.celery import follow_requests

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("doorbuster")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # Or only this thread would know the app.
app.autodiscover_tasks()


def log_as_django_does(**kwargs: Any) -> None:
    """With a receiver for this signal, Celery leaves `LOGGING` alone. These three would log every pulse."""
    for name in ("celery.beat", "celery.worker.strategy", "celery.app.trace"):
        logging.getLogger(name).setLevel(logging.WARNING)


def size_database_pool(**kwargs: Any) -> None:
    """DATABASE_POOL_SIZE is meant for web threads. Leases and deliveries have threads of their own."""
    database: dict[str, Any] = settings.DATABASES["default"]
    database["OPTIONS"]["pool"]["max_size"] = settings.OUTBOX_THREADS + 2


follow_requests()
signals.setup_logging.connect(log_as_django_does)
signals.celeryd_init.connect(size_database_pool)
