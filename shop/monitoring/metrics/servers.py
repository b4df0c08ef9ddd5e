"""The readings of PostgreSQL and Redis."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count, F, Max
from django.db.models.functions import Now
from prometheus_client.core import Metric

from shop.infra.jobs.health import failing_jobs, stalled_jobs
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.registry import JOBS
from shop.infra.jobs.work import OPEN, State
from shop.infra.outbox.messages import HANDLERS
from shop.infra.outbox.models import REFUSED, OutboxMessage
from shop.infra.redis.clients import client_for, server_for, state_redis

from .readings import gauge

_LOCK_WAITERS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


def database() -> Iterator[Metric]:
    with connection.cursor() as cursor:
        (waiters,) = cursor.execute(_LOCK_WAITERS).fetchone()
    yield gauge("database_lock_waiters", "Connections that wait for a lock in PostgreSQL.", waiters)
    yield from _jobs()
    yield from _outbox()


def state() -> Iterator[Metric]:
    memory: Any = state_redis().info("memory")
    yield gauge("redis_memory_bytes", "Memory that the state Redis uses.", memory["used_memory"])
    yield gauge("redis_memory_limit_bytes", "Its maxmemory, or 0 for none.", memory.get("maxmemory", 0))


def broker() -> Iterator[Metric]:
    redis: Any = server_for(client_for(settings.REDIS_BROKER_URL))
    lengths = {queue: redis.llen(queue) for queue in settings.CELERY_TASK_QUEUES}
    yield gauge("celery_queue_length", "Tasks that wait for a worker.", lengths, by="queue")


def _jobs() -> Iterator[Metric]:
    runs = JobRun.objects.filter(OPEN, job__in=JOBS).annotate(lag=Now() - F("due_at"))
    lags = {name: _seconds(lag) for name, lag in runs.values_list("job", "lag")}
    yield gauge("job_lag_seconds", "How long the job has been due with no worker taking it.", lags, by="name")
    for trouble, found in {"stalled": stalled_jobs(), "failing": failing_jobs()}.items():
        yield gauge(f"job_{trouble}", f"1 if the job is {trouble}.", {name: name in found for name in JOBS}, by="name")


def _outbox() -> Iterator[Metric]:
    undelivered = OutboxMessage.objects.filter(OPEN).aggregate(depth=Count("*"), age=Max(Now() - F("created_at")))
    given_up = OutboxMessage.objects.filter(state=State.FAILED).values_list("handler").annotate(count=Count("*"))
    parked: dict[str, float] = dict.fromkeys(HANDLERS, 0) | dict(given_up)
    refused = OutboxMessage.objects.filter(state=REFUSED, finished_at__gt=Now() - timedelta(hours=1)).count()
    yield gauge("outbox_depth", "Messages that are yet to be delivered.", undelivered["depth"])
    yield gauge("outbox_oldest_seconds", "The age of the oldest of them.", _seconds(undelivered["age"]))
    yield gauge("outbox_parked", "Messages that were given up, and wait for staff.", parked, by="handler")
    yield gauge("outbox_refused", "Mails that the mail server has refused for good in the last hour.", refused)


def _seconds(time: timedelta | None) -> float:
    return max(0, time.total_seconds()) if time else 0
