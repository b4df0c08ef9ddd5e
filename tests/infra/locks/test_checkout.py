"""What `redis_lock` checkout does when its lock lets it down."""

import time

import pytest

from deploy.local.ports import HOST, free_port
from shop.checkout.strategies import redis_lock
from shop.infra.locks import Lock, store
from shop.inventory.models import Stock
from tests.infra.locks.rivals import Rival
from tests.support.api import Shopper, problem
from tests.support.patience import soon
from tests.support.racing import meanwhile
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of


@pytest.fixture(autouse=True)
def lock_name(transactional_db, settings):
    settings.CHECKOUT_STRATEGY = "redis_lock"
    make_sale(stock=5)
    name = f"stock:{Stock.objects.get().pk}"
    yield name
    store.server(name).delete(*store.keys(name))


@pytest.fixture
def stalls(monkeypatch, settings, lock_name):
    """The next buyer stalls just before writing, with no renewal, until its lease is over and another has bought."""
    settings.CHECKOUT_LOCK_LEASE = 0.3
    monkeypatch.setattr(store, "renew", lambda *args: True)

    def overtake():
        soon(lambda: not Lock(lock_name).locked())
        buy(make_buyer())

    meanwhile(monkeypatch, redis_lock, "save_and_hold", overtake)


@pytest.mark.usefixtures("stalls")
@pytest.mark.parametrize("fenced", [True, False], ids=["fenced", "control: one token for all"])
def test_the_write_of_a_holder_that_stalled_past_its_lease_is_refused(monkeypatch, fenced):
    monkeypatch.setattr(redis_lock, "ATTEMPTS", 1)
    if not fenced:
        monkeypatch.setattr(Lock, "token", 1)
    assert (Shopper().order().status_code, stock_of()) == ((503, (4, 1, 0)) if fenced else (201, (3, 2, 0)))
    assert differences() == []


@pytest.mark.usefixtures("stalls")
def test_a_buyer_whose_write_was_refused_takes_the_lock_again_and_gets_one_order():
    assert Shopper().order().status_code == 201
    assert (stock_of(), differences()) == ((3, 2, 0), [])


@pytest.mark.parametrize("raises_floor", [True, False], ids=["floor raised", "control: floor left"])
def test_an_offer_is_not_stuck_behind_a_token_that_went_backwards(lock_name, monkeypatch, raises_floor):
    Lock(lock_name).raise_token_floor(int((time.time() + 86400) * 1e6))
    buy(make_buyer())
    store.server(lock_name).delete(*store.keys(lock_name))
    if not raises_floor:
        monkeypatch.setattr(Lock, "raise_token_floor", lambda *args: None)
    assert Shopper().order().status_code == (201 if raises_floor else 503)


def test_with_the_locks_redis_down_checkout_answers_503(settings):
    usual, settings.REDIS_LOCK_URL = settings.REDIS_LOCK_URL, f"redis://{HOST}:{free_port()}"
    response = Shopper().order()
    settings.REDIS_LOCK_URL = usual
    assert (problem(response), "Retry-After" in response, stock_of()) == ((503, "unavailable"), True, (5, 0, 0))


def test_when_the_wait_runs_out_checkout_answers_busy(settings, lock_name):
    settings.LOCK_WAIT = 0.05
    holder = Rival(lock_name)
    try:
        holder.do("acquire")
        assert problem(Shopper().order()) == (503, "busy")
    finally:
        holder.kill()


@pytest.mark.parametrize("fault", ["the lock is lost", "redis goes away"])
def test_an_order_that_has_committed_is_answered_201(monkeypatch, settings, lock_name, fault):
    usual = settings.REDIS_LOCK_URL

    def strike():
        if fault == "the lock is lost":
            assert store.release(lock_name, store.holder(lock_name).id)
        else:
            settings.REDIS_LOCK_URL = f"redis://{HOST}:{free_port()}"

    meanwhile(monkeypatch, redis_lock, "save_and_hold", strike, after=True)
    response = Shopper().order()
    settings.REDIS_LOCK_URL = usual
    assert (response.status_code, stock_of()) == (201, (4, 1, 0))
