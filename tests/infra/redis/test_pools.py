import threading

import pytest
from django.conf import settings as current
from django.core.cache import caches
from django_redis import get_redis_connection
from redis import RedisError

from deploy.local.ports import HOST, free_port
from shop.infra.redis import clients, state_redis
from shop.infra.redis.clients import client_for, servers_of
from shop.infra.redis.deadlines import time_limit
from shop.infra.redis.warming import warm_pools


@pytest.fixture
def new_pools(monkeypatch):
    state_redis()  # Which then stays the old client.
    monkeypatch.setattr(clients, "_clients", {})

    def pools():
        urls = {current.REDIS_STATE_URL, current.REDIS_CACHE_URL, current.REDIS_LOCK_URL}
        return [server.connection_pool for url in urls for server in servers_of(client_for(url))]

    return pools


def test_a_full_pool_makes_callers_wait_but_not_for_ever(new_pools, settings):
    settings.REDIS_POOL_SIZE, settings.REDIS_TIMEOUT = 2, 1000
    clients._clients.clear()  # A thread left by another test may have just made one of the usual size.
    for pool in new_pools():
        first, _ = pool.get_connection(), pool.get_connection()
        with time_limit(0.02), pytest.raises(RedisError, match="No connection available"):
            pool.get_connection()
        threading.Timer(0.02, pool.release, [first]).start()
        assert pool.get_connection() is first


def test_a_call_survives_an_idle_connection_that_the_server_closed(new_pools):
    client = client_for(current.REDIS_STATE_URL)
    first = client.execute_command("CLIENT", "ID")
    assert client.execute_command("CLIENT", "ID") == first
    assert state_redis().client_kill_filter(_id=first) == 1
    assert client.execute_command("CLIENT", "ID") != first


def test_a_call_that_fails_gives_its_connection_back(new_pools, settings):
    settings.REDIS_POOL_SIZE = 1
    client = client_for(current.REDIS_STATE_URL)
    with pytest.raises(RedisError, match="unknown command"):
        client.execute_command("NONSENSE")
    with time_limit(0.02), pytest.raises(RedisError, match="Timeout"):
        client.execute_command("BLPOP", "nothing", 5)
    assert client.execute_command("ECHO", "mine") == b"mine"


def test_warming_opens_connections_in_every_pool(new_pools):
    warm_pools(3)
    assert {sum(bool(each._sock) for each in pool._connections) for pool in new_pools()} == {3}


def test_sessions_share_the_state_client_and_read_only_from_the_primary():
    assert get_redis_connection("state", write=False) is state_redis()
    assert state_redis().info("replication")["role"] == "master"


@pytest.mark.parametrize("shape", ["redis://{}", "redis+sentinel://{0},{0}/main"])
def test_with_redis_down_warming_warns_the_cache_misses_and_state_raises(settings, caplog, shape):
    url = settings.REDIS_STATE_URL = settings.REDIS_CACHE_URL = shape.format(f"{HOST}:{free_port()}")
    settings.REDIS_LOCK_URL = f"redis+cluster://{HOST}:{free_port()}"
    settings.CACHES = {alias: cache | {"LOCATION": [url]} for alias, cache in settings.CACHES.items()}
    warm_pools(3)
    assert caplog.text.count("redis_not_warmed") == 2
    assert caches["default"].get_or_set("page", "rendered") == "rendered"
    with pytest.raises(RedisError):
        caches["state"].get("session")
