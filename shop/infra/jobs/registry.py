"""The `job` decorator, and the jobs that it has seen."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from .schedules import Cron, Every


@dataclass(frozen=True)
class Run:
    """What a job is told about the run that it is doing."""

    scheduled_for: datetime
    attempt: int = 1


@dataclass(frozen=True)
class Job:
    function: Callable[[Run], object]
    schedule: Every | Cron
    sweep: bool


JOBS: dict[str, Job] = {}


def job[F: Callable[[Run], object]](
    *, every: timedelta | None = None, cron: str | None = None, sweep: bool = False
) -> Callable[[F], F]:
    """Run a function on a schedule. It stays a plain function, which a test can call with a `Run`.

    A short job runs in one transaction that also finishes its run, so its writes commit exactly once.
    A sweep makes its own transactions and may call other systems, so each of its steps must be safe to repeat.
    """
    if (every is None) == (cron is None):
        raise TypeError("A job needs either every= or cron=, and not both.")
    schedule = Cron(str(cron)) if every is None else Every(every)

    def register(function: F) -> F:
        name = function.__name__
        if name in JOBS:
            raise ValueError(f"There is already a job named {name}, in {JOBS[name].function.__module__}.")
        JOBS[name] = Job(function, schedule, sweep)
        return function

    return register
