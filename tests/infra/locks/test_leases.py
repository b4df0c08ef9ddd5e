import threading
import time
from queue import SimpleQueue

import pytest

from shop.infra.locks import Lock, LockLost, LockNotHeld, store
from tests.support.patience import soon

from .rivals import LONG


def test_the_defaults_are_a_3_s_wait_and_a_30_s_lease_renewed_every_10_s(name):
    terms = Lock(name).terms
    assert (terms.wait, terms.lease, terms.renew_every) == (3, 30, 10)


def test_the_watchdog_keeps_a_lock_past_its_lease_but_not_one_with_a_plain_lease(name, settings):
    settings.LOCK_LEASE, settings.LOCK_RENEW_EVERY = 1, 0.1
    with Lock(name) as renewed:
        plain = Lock(f"{name}:plain", lease=1.5)
        plain.acquire()
        soon(lambda: not plain.locked())
        assert plain.lost
        renewed.ensure_held()


def test_a_crashed_holders_lock_is_free_within_the_lease(name, rival):
    holder = rival(renewed_lease=0.5)
    holder.do("acquire")
    holder.kill()
    assert (Lock(name).remaining() or 0) <= 0.5
    assert Lock(name, wait=LONG).try_acquire()


def test_a_holder_frozen_past_its_lease_learns_it_and_cannot_release_the_new_holders_lock(name, rival):
    frozen = rival(renewed_lease=0.5)
    old_token = frozen.do("acquire")
    frozen.freeze()
    with Lock(name, wait=LONG) as lock:
        frozen.thaw()
        assert frozen.do("lost")
        for action in ("ensure_held", "release"):
            with pytest.raises(LockLost):
                frozen.do(action)
        lock.ensure_held()
        assert lock.token > old_token


def test_a_renewal_that_arrives_after_the_release_does_not_bring_the_lock_back(name, monkeypatch):
    renewing, released, results, told = threading.Event(), threading.Event(), SimpleQueue(), []

    def late_renew(*args, renew=store.renew):
        renewing.set()
        released.wait(LONG)
        results.put(held := renew(*args))
        return held

    monkeypatch.setattr(store, "renew", late_renew)
    with Lock(name, renewed_lease=2, on_lost=told.append) as lock:
        assert renewing.wait(LONG)
    released.set()
    assert results.get(timeout=LONG) is False
    assert (lock.locked(), lock.lost, told) == (False, False, [])


@pytest.mark.parametrize("hangs", [False, True], ids=["ends", "hangs"])
def test_renewal_stops_at_the_maximum_hold_if_a_thread_never_releases(name, settings, hangs):
    settings.LOCK_MAX_HOLD = 1
    told, done = SimpleQueue(), threading.Event()

    def forget_to_release():
        Lock(name, renewed_lease=0.6, on_lost=told.put).acquire()
        done.wait(LONG if hangs else 0)

    threading.Thread(target=forget_to_release).start()
    assert told.get(timeout=LONG) == name
    done.set()
    assert Lock(name, wait=LONG).try_acquire()


@pytest.mark.parametrize("options", [{"lease": 0.1}, {"renewed_lease": 0.6}], ids=["plain", "renewed"])
def test_the_holder_is_called_when_the_lock_is_lost(name, options):
    told = SimpleQueue()
    lock = Lock(name, on_lost=told.put, **options)
    lock.acquire()
    store.server(name).delete(store.keys(name)[0])
    assert told.get(timeout=LONG) == name
    assert lock.lost


def test_a_slow_callback_does_not_stop_other_renewals(name):
    called, done = threading.Event(), threading.Event()
    with Lock(name, renewed_lease=1) as lock:
        Lock(f"{name}:short", lease=0.01, on_lost=lambda _: (called.set(), done.wait(LONG))).acquire()
        assert called.wait(LONG)
        time.sleep(1.2)
        lock.ensure_held()
    done.set()


def test_one_watchdog_serves_all_of_a_processes_locks(name):
    before = set(threading.enumerate())
    for number in range(20):
        Lock(f"{name}:{number}").acquire()
    assert [thread.name for thread in set(threading.enumerate()) - before] == ["lock-watchdog"]


def test_a_forked_child_owns_nothing_and_has_its_own_watchdog(name, rival):
    with Lock(name) as lock:
        child = rival(wait=0, renewed_lease=1)
        assert (child.do("owned"), child.do("hold_count"), child.do("try_acquire")) == (False, 0, False)
        with pytest.raises(LockNotHeld):
            child.do("release")
        lock.ensure_held()
    child.do("acquire")
    time.sleep(1.2)
    assert child.do("owned")
