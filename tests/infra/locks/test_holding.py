import time

import pytest

from shop.infra.locks import Lock, LockLost, LockNotHeld, LockTimeout, store
from tests.support.patience import soon

from .rivals import LONG


@pytest.mark.parametrize("shared", [True, False], ids=["one lock", "control: a lock each"])
def test_threads_never_overlap(name, threads, shared):
    count = 0

    def add_one(number):
        nonlocal count
        with Lock(name if shared else f"{name}:{number}", wait=LONG):
            seen = count
            time.sleep(0.005)
            count = seen + 1

    list(threads.map(add_one, range(64)))
    assert (count == 64) == shared


def test_another_process_is_kept_out_until_the_release(name, rival):
    other = rival(wait=0)
    with Lock(name):
        with pytest.raises(LockTimeout, match=name):
            other.do("acquire")
        assert other.do("try_acquire") is False
    assert other.do("try_acquire") is True


def test_the_holder_can_enter_again_and_the_last_release_frees_it(name):
    with Lock(name) as outer:
        with Lock(name, wait=0) as inner:
            assert (inner.hold_count, inner.token) == (2, outer.token)
        assert (outer.hold_count, outer.owned()) == (1, True)
    assert (outer.hold_count, outer.locked(), outer.lost) == (0, False, False)


def test_only_the_holding_thread_can_release(name, rival, threads):
    with Lock(name) as lock:
        for release in (threads.submit(lock.release).result, lambda: rival().do("release")):
            with pytest.raises(LockNotHeld, match="does not hold"):
                release()
        lock.ensure_held()
    with pytest.raises(LockNotHeld):
        lock.release()


def test_anyone_can_ask_about_a_lock(name, rival):
    lock = Lock(name)
    assert (lock.locked(), lock.owned(), lock.remaining()) == (False, False, None)
    rival(lease=100).do("acquire")
    assert (lock.locked(), lock.owned()) == (True, False)
    assert 100 - LONG < lock.remaining() <= 100


def test_an_error_in_the_block_releases_the_lock(name):
    with pytest.raises(KeyError), Lock(name):
        raise KeyError
    assert not Lock(name).locked()


def test_leaving_the_block_tells_of_a_loss_unless_another_error_is_on_its_way(name):
    def lose(lock, error=None):
        with lock:
            soon(lambda: lock.lost)
            if error:
                raise error

    with pytest.raises(LockLost):
        lose(Lock(name, lease=0.05))
    with pytest.raises(KeyError):
        lose(Lock(name, lease=0.05), KeyError)


def test_a_block_that_lost_its_lock_cannot_enter_it_again(name):
    lock = Lock(name, lease=0.05).__enter__()
    soon(lambda: lock.lost)
    with pytest.raises(LockLost):
        Lock(name).acquire()


def test_a_lock_left_to_expire_can_be_taken_afresh(name):
    lock = Lock(name, lease=0.05)
    first = lock.acquire()
    soon(lambda: lock.lost)
    assert Lock(name, wait=LONG).acquire() > first
    assert lock.hold_count == 1


def test_tokens_rise_even_if_redis_forgets_the_counter(name):
    tokens = []
    for forget in (False, False, True, False):
        if forget:
            store.server(name).delete(*store.keys(name))
        with Lock(name) as lock:
            tokens.append(lock.token)
    assert tokens == sorted(set(tokens))


def test_a_floor_raises_later_tokens_and_never_lowers_them(name):
    lock = Lock(name)
    for floor in (2**62 + 1, 2**62, 5):
        lock.raise_token_floor(floor)
    assert lock.acquire() == 2**62 + 2


def test_a_released_lock_leaves_only_a_counter_that_expires(name):
    with Lock(name):
        pass
    holder, queue, waiters, counter = (store.server(name).ttl(key) for key in store.keys(name))
    assert holder == queue == waiters == -2
    assert 0 < counter <= 3600


@pytest.mark.parametrize("odd", ["}", "{a}b", "a b\r\n*", "Đồng hồ"])
def test_any_text_is_a_name(name, odd):
    with Lock(odd + name):
        assert odd + name in store.held_names()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": ""}, "name"),
        ({"name": 7}, "name"),
        ({"name": "\ud800"}, "surrogates"),
        ({"wait": -1}, "wait"),
        ({"wait": float("nan")}, "wait"),
        ({"lease": 0}, "lease"),
        ({"renewed_lease": float("inf")}, "renewed_lease"),
        ({"lease": 1, "renewed_lease": 1}, "never renewed"),
        ({"replicas": -1}, "replicas"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        Lock(**{"name": "a", **options})
