"""A live node whose topics are notice boards, kept as JSON in Redis."""

import json
import os

import django

from shop.infra.fanout import LiveNode, Snapshot, feed
from shop.infra.redis import state_redis


class Boards:
    def read(self, topic):
        state_redis().incr(f"reads:{topic}")
        stored = state_redis().get(topic)
        return Snapshot(**json.loads(stored)) if stored else None

    def renew(self, topic):
        state_redis().incr(f"renewals:{topic}")


def application():
    django.setup()
    feed.POLL_SECONDS = float(os.environ.get("POLL_SECONDS", feed.POLL_SECONDS))
    return LiveNode({r"/boards/(?P<topic>\w+)": Boards()})
