import time
from functools import partial

import pytest
from django.db import OperationalError, transaction
from redis import ConnectionError

from shop.infra.redis import state_redis
from shop.infra.refusals import NotFound, Unavailable
from shop.inventory.models import Stock
from shop.orders.steps import lock_order
from shop.sales.models import Sale
from shop.snapshots import reading, store
from shop.snapshots.availability import Level
from shop.snapshots.reading import current_availability
from tests.support.racing import meanwhile, race
from tests.support.selling import buy, make_buyer, make_sale, run_out_of_time

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def slow_clock(monkeypatch):
    """No rebuild comes by time alone."""
    monkeypatch.setattr(store, "REBUILD_EVERY_MS", 60_000)
    monkeypatch.setattr(store, "USABLE_FOR_MS", 60_000)


def available():
    return current_availability("drop").levels["A"].available


def test_an_older_level_never_replaces_a_newer_one(slow_clock):
    make_sale(stock=5)
    available()
    store.publish("drop", {"A": Level(version=10, available=1, held=4, sold=0)})
    store.publish("drop", {"A": Level(version=9, available=2, held=3, sold=0)})
    assert available() == 1


def test_a_rebuild_keeps_a_level_that_was_published_while_it_ran(slow_clock, monkeypatch):
    make_sale(stock=5)
    newer = partial(store.publish, "drop", {"A": Level(version=2, available=4, held=1, sold=0)})
    meanwhile(monkeypatch, store, "replace", newer)
    assert available() == 4


def test_a_rebuild_that_began_before_a_change_to_the_sale_is_dropped(slow_clock, monkeypatch):
    make_sale(stock=5)
    meanwhile(monkeypatch, store, "replace", lambda: (Sale.objects.update(paused=True), store.expire("drop")))
    assert current_availability("drop").sale.paused


@pytest.mark.parametrize("version", [0, 2, 3], ids=["restored database", "same version", "publish was lost"])
def test_a_stale_none_left_heals_within_two_seconds(version):
    make_sale(stock=1)
    buy(make_buyer())
    Stock.objects.update(available=1, version=version)
    time.sleep(2)
    assert available() == 1


def test_one_of_many_readers_rebuilds_a_missing_snapshot(slow_clock, monkeypatch):
    make_sale(stock=5)
    state_redis().flushdb()
    loads, load = [], reading._load
    monkeypatch.setattr(reading, "_load", lambda slug: loads.append(slug) or load(slug))
    assert race([available] * 16) == [5] * 16
    assert loads == ["drop"]


def test_a_sale_is_found_as_soon_as_it_is_made(slow_clock):
    with pytest.raises(NotFound):
        available()
    make_sale(stock=5)
    assert available() == 5


def test_public_pages_read_postgres_when_the_snapshot_cannot_be_had(monkeypatch):
    def away(*args, **kwargs):
        raise ConnectionError

    make_sale(stock=5)
    monkeypatch.setattr(store, "read", away)
    assert available() == 5


def test_while_rebuilds_fail_readers_are_refused_without_waiting(slow_clock, monkeypatch):
    def away(slug):
        raise OperationalError

    make_sale(stock=5)
    with monkeypatch.context() as patch:
        patch.setattr(reading, "_load", away)
        with pytest.raises(OperationalError):
            available()
        with pytest.raises(Unavailable):  # Waiting would have ended in `Busy`.
            available()
    store.expire("drop")
    assert available() == 5


def test_a_lapsed_order_that_stays_locked_does_not_stall_its_sale():
    make_sale(stock=5)
    locked, free = buy(make_buyer()), buy(make_buyer())
    run_out_of_time(locked, free)
    with transaction.atomic():
        lock_order(locked.id)
        assert race([available]) == [4]
