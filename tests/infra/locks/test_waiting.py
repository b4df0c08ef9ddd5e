import threading
import time

import pytest

from shop.infra.locks import Lock, LockTimeout, acquiring, store
from shop.infra.locks.process import process
from shop.infra.locks.subscription import NO_NEWS
from shop.infra.redis.clients import client_for, servers_of
from tests.support.patience import soon

from .rivals import LONG, until_waiting


@pytest.fixture
def no_polling(monkeypatch):
    """Waiters look again only after minutes, so a test that passes was woken by a message."""
    monkeypatch.setattr(acquiring, "PATIENCE", 1000)


def subscriptions(settings, channel):
    return sum(server.pubsub_numsub(channel)[0][1] for server in servers_of(client_for(settings.REDIS_LOCK_URL)))


def take_turn(name):
    with Lock(name, wait=LONG) as lock:
        return lock.token


def test_a_wait_runs_out_and_leaves_the_queue(name, rival):
    rival().do("acquire")
    started = time.monotonic()
    with pytest.raises(LockTimeout):
        Lock(name, wait=0.2).acquire()
    assert time.monotonic() - started >= 0.2
    assert store.holder(name).waiters == 0


@pytest.mark.usefixtures("no_polling")
def test_waiters_are_told_of_releases_over_one_subscription(name, rival, threads, settings):
    holders = {each: rival(each, lease=1000) for each in (f"{name}:1", f"{name}:2", f"{name}:3")}
    turns = []
    for each, holder in holders.items():
        holder.do("acquire")
        turns += [threads.submit(take_turn, each) for _ in range(4)]
        until_waiting(each, 4)
    soon(lambda: subscriptions(settings, process.subscription.channel) == 1)
    for holder in holders.values():
        holder.do("release")
    assert all(turn.result(LONG / 2) for turn in turns)
    assert subscriptions(settings, process.subscription.channel) == 1


@pytest.mark.usefixtures("no_polling")
def test_a_subscription_that_breaks_is_made_again(name, threads, settings):
    with Lock(name, lease=1000):
        turn = threads.submit(take_turn, name)
        for _ in range(2):
            soon(lambda: subscriptions(settings, process.subscription.channel))
            for server in servers_of(client_for(settings.REDIS_LOCK_URL)):
                server.client_kill_filter(_type="pubsub")
    assert turn.result(LONG / 2)


@pytest.mark.usefixtures("no_polling")
def test_waiters_are_served_in_order_and_the_releaser_cannot_push_in(name, rival):
    waiters = [rival() for _ in range(4)]
    with Lock(name):
        for count, waiter in enumerate(waiters, start=1):
            until_waiting(name, count - 1)
            waiter.begin("acquire")
            waiter.begin("release")
        until_waiting(name, 4)
    mine = take_turn(name)
    tokens = [*(waiter.result() for waiter in waiters), mine]
    assert tokens == sorted(tokens)


@pytest.mark.parametrize("fate", ["kill", "freeze"])
def test_a_dead_or_frozen_waiter_does_not_hold_up_the_queue_for_its_lease(name, rival, fate):
    first, second = rival(renewed_lease=500), rival()
    with Lock(name):
        for count, waiter in enumerate((first, second), start=1):
            waiter.begin("acquire")
            until_waiting(name, count)
        getattr(first, fate)()
    assert second.result()


def test_a_waiter_that_wakes_to_old_news_does_not_think_that_it_holds_the_lock(name, rival):
    sleeper = rival()
    with Lock(name):
        sleeper.begin("acquire")
        until_waiting(name, 1)
        sleeper.freeze()
    with Lock(name, wait=LONG) as lock:
        mine = lock.token
        sleeper.thaw()
        until_waiting(name, 1)
    assert sleeper.result() > mine


@pytest.mark.parametrize("options", [{"lease": 100}, {"renewed_lease": 100}], ids=["plain", "renewed"])
def test_a_lock_that_was_handed_over_gets_its_whole_lease(name, rival, options):
    waiter = rival(**options)
    with Lock(name):
        waiter.begin("acquire")
        until_waiting(name, 1)
    waiter.result()
    soon(lambda: Lock(name).remaining() > 50)
    assert waiter.do("owned")


def test_news_of_a_turn_that_has_lapsed_is_not_taken_for_a_later_one(name, rival, threads, monkeypatch):
    stalled, overtaken = threading.Event(), threading.Event()
    subscription, receive = process.subscription, process.subscription.receive

    def stall_once_subscribed(*args):
        if subscription._heard_at and not stalled.is_set():
            stalled.set()
            return overtaken.wait(LONG) and NO_NEWS
        return receive(*args)

    other = rival()
    monkeypatch.setattr(subscription, "receive", stall_once_subscribed)
    with Lock(name):
        turn = threads.submit(take_turn, name)
        assert stalled.wait(LONG)
    token = other.do("acquire")
    overtaken.set()
    soon(lambda: turn.done() or store.holder(name).waiters)
    other.do("release")
    assert turn.result() > token
