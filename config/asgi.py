"""What a live node serves. Pages and the API are in wsgi.py."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from shop.api.live import ROUTES  # noqa: E402
from shop.infra.fanout import LiveNode  # noqa: E402

application = LiveNode(ROUTES)
