"""Django's caches, in a database that they may share with sessions, locks and Celery's queues."""

from itertools import batched
from typing import Any

from django_redis.client import DefaultClient
from django_redis.exceptions import ConnectionInterrupted
from redis import RedisError

BATCH = 1000


class OwnKeysClient(DefaultClient):  # type: ignore[misc]
    def clear(self, client: Any = None) -> None:
        """This cache's keys, of every version. django-redis's own would empty the whole database."""
        client = client or self.get_client(write=True)
        pattern = self.make_key("*", version="*")
        try:
            for keys in batched(client.scan_iter(match=pattern, count=BATCH), BATCH):
                client.unlink(*keys)
        except RedisError as error:
            raise ConnectionInterrupted(connection=client) from error
