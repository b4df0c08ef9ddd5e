from datetime import timedelta

from shop.infra.jobs import Run, job
from shop.infra.jobs.pruning import delete_in_batches, retention_start
from shop.infra.jobs.work import State

from .models import OutboxMessage
from .relay import relay


@job(every=timedelta(seconds=2), sweep=True)
def relay_outbox(run: Run) -> None:
    relay()


@job(every=timedelta(hours=1), sweep=True)
def prune_outbox(run: Run) -> None:
    delete_in_batches(OutboxMessage.objects.filter(state=State.DONE, finished_at__lt=retention_start()))
