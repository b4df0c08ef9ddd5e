import time

import pytest

from shop.infra.locks import Lock, LockLost, LockTimeout, MultiLock, acquiring, store
from tests.support.patience import soon

from .rivals import LONG, until_waiting


@pytest.fixture
def names(name):
    return [f"{name}:{letter}" for letter in "abc"]


def test_opposite_orders_do_not_deadlock(names, threads):
    def take(number):
        with MultiLock(names if number % 2 else names[::-1], wait=LONG) as locks:
            time.sleep(0.001)
            return locks[names[0]].token

    assert len(set(threads.map(take, range(40)))) == 40


def test_if_one_cannot_be_had_none_is_kept(names, rival):
    rival(names[2]).do("acquire")
    with pytest.raises(LockTimeout):
        MultiLock(names, wait=0.05).acquire()
    assert [Lock(each).locked() for each in names] == [False, False, True]


def test_they_share_one_wait(names, monkeypatch):
    deadlines = []

    def acquire(name, terms, deadline, real=acquiring.acquire):
        deadlines.append(deadline)
        return real(name, terms, deadline)

    monkeypatch.setattr(acquiring, "acquire", acquire)
    with MultiLock(names):
        assert deadlines == [deadlines[0]] * 3


def test_a_lock_that_expired_during_the_wait_for_another_is_not_passed_off_as_held(names, threads):
    with Lock(names[1]):
        attempt = threads.submit(MultiLock(names, wait=LONG, lease=0.2).acquire)
        until_waiting(names[1], 1)
        soon(lambda: not Lock(names[0]).locked())
    with pytest.raises(LockTimeout, match="expired"):
        attempt.result()


def test_losing_one_is_told_and_the_others_are_still_released(names):
    locks = MultiLock([*names, names[0]])
    locks.acquire()
    store.release(names[1], store.holder(names[1]).id)
    for action in (locks.ensure_held, locks.release):
        with pytest.raises(LockLost):
            action()
    assert locks.lost
    assert not any(Lock(each).locked() for each in names)


def test_one_name_is_not_taken_for_a_list_of_letters():
    with pytest.raises(ValueError, match="list of names"):
        MultiLock("stock:1")
