"""Count a sale's orders and revenue over time, in one pass that locks nothing. Checkout keeps no counter for it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.db import connection, transaction
from django.db.models import Max, Min
from django.utils import timezone

from shop.orders.models import Order

BARS = 60
STEPS = {
    **{timedelta(seconds=count): f"{count} seconds" for count in (5, 10, 20, 30)},
    timedelta(minutes=1): "minute",
    **{timedelta(minutes=count): f"{count} minutes" for count in (2, 5, 10, 15, 30)},
    timedelta(hours=1): "hour",
    **{timedelta(hours=count): f"{count} hours" for count in (2, 4, 12)},
    timedelta(days=1): "day",
    **{timedelta(days=count): f"{count} days" for count in (2, 7, 30, 365)},
}
_TALLY = Path(__file__).with_name("tally.sql").read_text()


@dataclass(frozen=True)
class Tally:
    taken_at: datetime
    start: datetime
    step: timedelta
    placed: Counter[int]  # By bar.
    paid: Counter[int]  # Those of `placed` that are paid or fulfilled now.
    revenue: Counter[str]  # By currency.


def count_orders(sale_id: int) -> Tally:
    """The bars begin with the first order, and are as narrow as will take in the last."""
    now = timezone.now()
    span = Order.objects.filter(sale=sale_id).aggregate(first=Min("created_at"), last=Max("created_at"))
    first, last = span["first"] or now, span["last"] or now
    step = next((step for step in STEPS if last - first < step * (BARS - 1)), max(STEPS))
    midnight = timezone.localtime(first).replace(hour=0, minute=0, second=0, microsecond=0)
    tally = Tally(now, first - (first - midnight) % step, step, Counter(), Counter(), Counter())

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL max_parallel_workers_per_gather = 0")  # The other cores are checkout's.
        cursor.execute(_TALLY, {"sale": sale_id, "start": tally.start, "seconds": step.total_seconds()})
        rows = cursor.fetchall()
    for moment, currency, placed, paid, revenue in rows:
        bar = min(max((moment - tally.start) // step, 0), BARS - 1)  # Orders have gone on arriving.
        tally.placed[bar] += placed
        tally.paid[bar] += paid
        tally.revenue[currency] += int(revenue)
    return tally
