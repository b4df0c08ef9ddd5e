from datetime import timedelta

from shop.infra.jobs import Run, job

from . import closing, reconciling

LOOK_BACK = timedelta(days=7)


@job(every=timedelta(seconds=10), sweep=True)
def close_ended_payments(run: Run) -> None:
    while closing.close_ended_payments():
        pass


@job(every=timedelta(seconds=20), sweep=True)
def reconcile_payments(run: Run) -> None:
    reconciling.reconcile_unpaid()


@job(cron="30 4 * * *", sweep=True)
def reconcile_past_week(run: Run) -> None:
    """For very late money, and for refunds and disputes whose webhooks never came."""
    reconciling.reconcile(since=run.scheduled_for - LOOK_BACK)
    reconciling.reconcile_disputes()
