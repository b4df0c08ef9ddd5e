"""Celery's workers and beats."""

from config import env

CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CONCURRENCY = env.whole_number("WORKER_CONCURRENCY", 2, most=256)
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # Keeps no file, so that any number can run.
