import os
from datetime import timedelta

from django.db import connection

from shop.infra.jobs import Run, job


# As a sweep it has no transaction to share with its run, which is the guard that `--without` removes.
@job(every=timedelta(seconds=3), sweep="DRILL_TALLY_AS_SWEEP" in os.environ)
def tally(run: Run) -> None:
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE IF NOT EXISTS drill_tally (scheduled_for timestamptz)")  # With no unique key.
        cursor.execute("INSERT INTO drill_tally VALUES (%s)", [run.scheduled_for])
        cursor.execute("SELECT pg_sleep(1)")
