"""What Prometheus is told of waiting rooms."""

from collections.abc import Iterator
from typing import Any

from prometheus_client.metrics_core import Metric

from shop.infra.redis import state_redis
from shop.monitoring.metrics.readings import gauge
from shop.sales.models import Sale

from .line import keys

MOST_SALES = 50


def waiting_rooms() -> Iterator[Metric]:
    sales = Sale.objects.published().unfinished().filter(queue_rate__isnull=False).order_by("-starts_at")
    ids = dict(sales.values_list("slug", "id")[:MOST_SALES])
    lines: Any = state_redis().pipeline(transaction=False)
    for sale_id in ids.values():
        lines.zcard(keys(sale_id)[0])
    lengths = dict(zip(ids, lines.execute(), strict=True))
    yield gauge("waiting_room_length", "Shoppers who wait for their turn.", lengths, by="sale")
