import time

import pytest

from shop.infra.locks import Lock, LockUnavailable, MultiLock, store
from tests.support.patience import soon

from .proxy import Proxy
from .rivals import LONG, until_waiting

ACQUIRE, RELEASE, RENEW = (script.sha.encode() for script in (store._ACQUIRE, store._RELEASE, store._RENEW))


@pytest.fixture
def network(settings, name):
    """Between the locks and the server that has `name`, and any name that starts with `name}`."""
    server = store.server(name)
    for script in (store._ACQUIRE, store._RELEASE, store._RENEW):
        server.script_load(script.source)
    proxy = Proxy(int(server.config_get("port")["port"]))
    settings.REDIS_LOCK_URL = proxy.url
    yield proxy
    proxy.close()


def test_an_uncontended_acquire_and_release_is_two_round_trips(name, network):
    assert not Lock(name).locked()
    network.requests.clear()
    with Lock(name), Lock(name):
        pass
    assert len(network.requests) == 2


def test_an_acquire_whose_reply_was_lost_leaves_nothing_behind(name, network):
    network.loses_reply = lambda request: ACQUIRE in request
    network.cuts = lambda request: RELEASE in request
    lock = Lock(name, wait=1, renewed_lease=500)
    with pytest.raises(LockUnavailable):
        lock.acquire()
    assert (lock.locked(), lock.owned()) == (True, False)
    network.heal()
    soon(lambda: not lock.locked())
    assert [ACQUIRE in request for request in network.requests].count(True) == 1
    assert not any(RENEW in request for request in network.requests)


def test_a_renewal_that_fails_is_tried_again_while_other_locks_keep_renewing(name, network):
    unlucky, failures = f"{name}}}unlucky", []

    def cut_twice(request):
        hit = RENEW in request and unlucky.encode() in request and len(failures) < 2
        failures.extend([request] * hit)
        return hit

    network.cuts = cut_twice
    with MultiLock([name, unlucky], renewed_lease=2) as locks:
        time.sleep(2.2)
        locks.ensure_held()
    assert len(failures) == 2


def test_a_holder_cut_off_from_redis_knows_when_its_lease_is_over(name, network):
    lock = Lock(name, renewed_lease=0.5)
    lock.acquire()
    network.loses_reply = lambda request: True
    soon(lambda: lock.lost)
    network.heal()
    soon(lambda: not lock.locked())
    assert lock.lost


def test_a_release_that_cannot_reach_redis_is_finished_later_and_spoils_no_finished_work(name, network):
    with Lock(name, renewed_lease=500) as lock:
        network.cuts = lambda request: RELEASE in request
    assert (lock.locked(), lock.lost) == (True, False)
    network.heal()
    soon(lambda: not lock.locked())


def test_a_waiter_that_hears_nothing_still_gets_the_lock(name, network, threads):
    network.loses_reply = lambda request: b"SUBSCRIBE" in request
    with Lock(name):
        turn = threads.submit(Lock(name, wait=LONG, lease=5).acquire)
        until_waiting(name, 1)
    assert turn.result(LONG / 2)


def test_a_waiter_is_told_when_redis_goes_away(name, network, threads):
    Lock(name, lease=100).acquire()
    turn = threads.submit(Lock(name, wait=LONG).acquire)
    until_waiting(name, 1)
    network.close()
    with pytest.raises(LockUnavailable):
        turn.result()
