from functools import cache

from django_redis import get_redis_connection
from redis import Redis


@cache
def state_redis() -> Redis:
    """The Redis that never evicts. The client is safe across threads and forks."""
    client: Redis = get_redis_connection("state")
    return client
