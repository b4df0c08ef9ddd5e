"""The sale's WebSocket: what `GET /api/v1/sales/{slug}` gives, with a version."""

from django.utils import timezone

from shop.infra.fanout import Snapshot
from shop.infra.refusals import NotFound
from shop.snapshots import store
from shop.snapshots.reading import current_availability

from .sales import SaleOut


class Sales:
    """The topic of a sale is `sales/<slug>`."""

    def read(self, topic: str) -> Snapshot | None:
        try:
            availability = current_availability(topic.removeprefix(store.TOPIC_PREFIX))
        except NotFound:
            return None
        now = timezone.now()
        content = SaleOut.of(availability, now).model_dump()
        return Snapshot(availability.version(now), content, trouble=getattr(availability, "without_redis", False))

    def renew(self, topic: str) -> None:
        store.expire(topic.removeprefix(store.TOPIC_PREFIX))


ROUTES = {r"/ws/(?P<topic>sales/[^/]+)/?": Sales()}
