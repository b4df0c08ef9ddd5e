"""Relay the outbox, and prune its old messages."""

from datetime import timedelta

from shop.infra.jobs import Run, job
from shop.infra.jobs.work import State, delete_in_batches, retention_start

from .models import REFUSED, OutboxMessage
from .relay import relay

# A backlog is left to the next run after this many seconds, so that a worker can stop when asked to.
SHIFT = 10


@job(every=timedelta(seconds=2), sweep=True)
def relay_outbox(run: Run) -> None:
    relay(shift=SHIFT)


@job(every=timedelta(hours=1), sweep=True)
def prune_outbox(run: Run) -> None:
    delete_in_batches(OutboxMessage.objects.filter(state__in=[State.DONE, REFUSED], finished_at__lt=retention_start()))
