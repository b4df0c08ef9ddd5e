"""The shop's Celery app as the tests start it: with sample jobs, and faults that the environment asks for."""

import os
from datetime import UTC, datetime, timedelta

import django
from celery import signals

from config.celery import app

django.setup()

from shop.infra.jobs import registry, work  # noqa: E402

from . import samples  # noqa: E402

for name in registry.JOBS.keys() - set(os.environ.get("SAMPLE_JOBS", "").split()):
    del registry.JOBS[name]

if skew := os.environ.get("CLOCK_SKEW"):
    app.now = lambda: datetime.now(UTC) + timedelta(seconds=float(skew))

if os.environ.get("WITHOUT_CLAIM"):
    work.Work.claim = lambda self, **changes: True


@signals.task_postrun.connect
def count_pulse(**kwargs):
    samples.note("pulses")


@signals.after_task_publish.connect
def note_beat(**kwargs):
    samples.note(f"beat.{os.getpid()}")
