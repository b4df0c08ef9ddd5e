import time
from datetime import timedelta

from shop.infra.jobs import Run, job

from . import reminders
from .advancing import advance_if_possible, sales_with_lines

SHIFT = 10  # Seconds. Then the rest is left to the next run, so that a worker can stop when asked to.


@job(every=timedelta(seconds=2), sweep=True)
def advance_lines(run: Run) -> None:
    """The sales take turns, so that a great raffle holds up no other."""
    sales, shift_ends = sales_with_lines(), time.monotonic() + SHIFT
    while sales and time.monotonic() < shift_ends:
        sales = {sale_id for sale_id in sales if advance_if_possible(sale_id)}


@job(every=timedelta(seconds=10), sweep=True)
def send_reminders(run: Run) -> None:
    shift_ends = time.monotonic() + SHIFT
    while reminders.send_due() and time.monotonic() < shift_ends:
        pass
