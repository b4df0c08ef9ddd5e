"""The lock on each topology as `./dev up` starts it, while its servers fail."""

import contextlib
import time

import pytest

from deploy.local import lifecycle, redis_servers
from deploy.local.redis_alone import start_redis, temporary_redis
from deploy.local.redis_cluster import SLOTS
from deploy.local.redis_sentinel import SENTINELS
from deploy.local.supervisor import Supervisor
from loadtests.drills.sentinel import all_follow, roles
from loadtests.processes import crash, frozen
from shop.infra.locks import Lock, LockUnavailable, store
from shop.infra.redis import clients
from tests.infra.locks.rivals import LONG
from tests.support.patience import soon, wait_until


@pytest.fixture
def start(settings, monkeypatch):
    monkeypatch.setattr(clients, "_clients", {})
    with contextlib.ExitStack() as stacks:

        def start(topology):
            stack = stacks.enter_context(temporary_redis(topology))
            use(stack, settings)
            return stack

        yield start


def use(stack, settings):
    urls = redis_servers.urls(stack)
    settings.REDIS_LOCK_URL = urls["REDIS_LOCK_URL"] or urls["REDIS_STATE_URL"]


def restart_on_new_ports(stack, settings):
    lifecycle.down(stack)
    stack.ports.clear()
    start_redis(stack)
    use(stack, settings)


def works(name):
    try:
        with Lock(name, wait=LONG):
            return True
    except LockUnavailable:
        return False


@pytest.mark.parametrize("topology", redis_servers.TOPOLOGIES)
def test_a_frozen_or_stopped_redis_gives_a_typed_error_bounded_by_the_wait(start, settings, name, topology):
    settings.REDIS_TIMEOUT = 1000  # So that only the wait can end a call.
    stack = start(topology)
    names = list(Supervisor(stack).processes())
    assert "redis" in names
    assert works(name)
    with frozen(stack, *names):
        for _ in ("on an open connection", "while connecting"):
            with pytest.raises(LockUnavailable):
                Lock(name, wait=0.1).acquire()
    assert soon(lambda: works(name))
    Supervisor(stack).stop(names)
    with pytest.raises(LockUnavailable):
        Lock(name).acquire()


def test_a_lock_that_waited_for_the_replica_survives_a_failover_and_a_second_start(start, settings, name):
    stack = start("sentinel")
    primary, replica = roles(stack)
    with frozen(stack, replica), pytest.raises(LockUnavailable, match="0 of 1 replicas"):
        Lock(name, wait=LONG, replicas=1).acquire()

    with Lock(name, wait=LONG, replicas=1, renewed_lease=100) as lock:
        crash(stack, primary)
        wait_until(lambda: works(f"{name}:other"), seconds=90)
        lock.ensure_held()

    wait_until(lambda: all_follow(stack, replica))
    with frozen(stack, SENTINELS[0]):
        clients._clients.clear()
        token = Lock(name, lease=500).acquire()  # Only the new primary has this.
    restart_on_new_ports(stack, settings)
    assert roles(stack) == (replica, primary)
    assert store.holder(name).token == token


def test_a_frozen_shard_does_not_cost_the_locks_on_other_shards_and_a_second_start_keeps_them(start, settings):
    stack = start("cluster")
    shard = next(iter(SLOTS))
    locks = [Lock(f"lock:{number}", renewed_lease=3) for number in range(30)]
    doomed = [lock for lock in locks if store.server(lock.name).get_connection_kwargs()["port"] == stack.port(shard)]
    for lock in locks:
        lock.acquire()
    with frozen(stack, shard):
        time.sleep(4)
        assert [lock for lock in locks if lock.lost] == doomed
    assert soon(lambda: works(doomed[0].name))

    tokens = {f"kept:{number}": Lock(f"kept:{number}", lease=500).acquire() for number in range(10)}
    restart_on_new_ports(stack, settings)
    assert {each: store.holder(each).token for each in tokens} == tokens
