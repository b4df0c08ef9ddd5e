"""Scheduled jobs, the outbox, and the Celery workers and beats that drive them. See docs/jobs.md."""

from config import env

JOB_PULSE = env.seconds("JOB_PULSE", 2, least=0.1)
JOB_LEASE = env.seconds("JOB_LEASE", 30, least=1)
JOB_TIME_LIMIT = env.seconds("JOB_TIME_LIMIT", 600, least=1)
JOB_RETENTION_DAYS = env.whole_number("JOB_RETENTION_DAYS", 14)
JOB_STALLED_AFTER = max(60, 3 * JOB_PULSE)

OUTBOX_ATTEMPTS = env.whole_number("OUTBOX_ATTEMPTS", 15)
OUTBOX_THREADS = 4

CELERY_BEAT_SCHEDULER = "shop.infra.jobs.broker:Scheduler"  # Keeps no file, so that any number can run.
CELERY_BEAT_SCHEDULE = {"pulse": {"task": "jobs.pulse", "schedule": JOB_PULSE, "options": {"queue": "pulse"}}}
CELERY_TIMEZONE = "UTC"  # The pulse must not notice a clock change. Jobs follow TIME_ZONE.

CELERY_WORKER_CONSUMER = "shop.infra.jobs.broker:Consumer"

# Workers read both in turn, so a pulse waits for a free process but not for a whole backlog of your own tasks.
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("celery", "pulse")}
CELERY_TASK_IGNORE_RESULT = True

# A slow job takes up one process, so there are more of them than a small machine has cores.
CELERY_WORKER_CONCURRENCY = env.whole_number("WORKER_CONCURRENCY", 4, most=256)
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Without this, Celery closes Django's whole connection pool around every task.
CELERY_DB_REUSE_MAX = 1000
