"""The sale's WebSocket: what `GET /api/v1/sales/{slug}` gives, with a version."""

from contextlib import suppress

from django.utils import timezone

from shop.infra.fanout import Snapshot
from shop.infra.refusals import NotFound
from shop.snapshots import store
from shop.snapshots.reading import current_availability
from shop.waiting.clock import web_nodes_are_away

from .sales import SaleOut


class Sales:
    """The topic of a sale is `sales/<slug>`."""

    def read(self, topic: str) -> Snapshot | None:
        try:
            availability = current_availability(topic.removeprefix(store.TOPIC_PREFIX))
        except NotFound:
            return None
        now = timezone.now()
        sale = SaleOut.of(availability, now)
        return Snapshot(
            availability.version(now),
            sale.model_dump(),
            trouble=availability.without_redis or web_nodes_are_away(),
            is_rushed=bool(sale.queue and sale.queue.crowd),
        )

    def renew(self, topic: str) -> None:
        with suppress(NotFound):  # The topic may be a former address of the sale.
            store.expire(current_availability(topic.removeprefix(store.TOPIC_PREFIX)).sale.slug)


ROUTES = {r"/ws/(?P<topic>sales/[^/]+)/?": Sales()}
