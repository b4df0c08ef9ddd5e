from datetime import timedelta

from . import Run, job
from .models import JobRun
from .registry import JOBS
from .work import OPEN, State, delete_in_batches, retention_start

# A job that runs every two seconds would otherwise keep 600,000 rows that say nothing.
UNEVENTFUL_RUNS_KEPT = 2000


@job(every=timedelta(hours=1), sweep=True)
def prune_runs(run: Run) -> None:
    # An open run goes only if its job has left the code.
    delete_in_batches(JobRun.objects.filter(due_at__lt=retention_start()).exclude(OPEN, job__in=JOBS))
    for name in JOBS:
        uneventful = JobRun.objects.filter(job=name, state=State.DONE, attempts=1)
        for newest_to_go in uneventful.order_by("-scheduled_for")[UNEVENTFUL_RUNS_KEPT : UNEVENTFUL_RUNS_KEPT + 1]:
            delete_in_batches(uneventful.filter(scheduled_for__lte=newest_to_go.scheduled_for))
