"""Outbox handlers, which stored messages call by name, and jobs, which stored runs do."""

from shop.infra.jobs.registry import JOBS
from shop.infra.outbox.messages import HANDLERS

from .python import parameters


def facts():
    for name, function in HANDLERS.items():
        if function.__module__.startswith("shop."):
            yield from parameters(f"handler {name}", function)
    yield from (f"job {name}" for name, job in JOBS.items() if job.function.__module__.startswith("shop."))
