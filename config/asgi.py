"""What a live node serves. Pages and the API are in wsgi.py."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from shop.api.live import ROUTES  # noqa: E402  # shop-only
from shop.infra.fanout import LiveNode, Source  # noqa: E402
from shop.monitoring.metrics.live import observe_sockets  # noqa: E402

routes: dict[str, Source] = {
    **ROUTES,  # shop-only
}
application = observe_sockets(LiveNode(routes))
