"""What the live nodes rely on: a sale's version, and the announcement of each change."""

from datetime import timedelta

import pytest
from django.utils import timezone
from redis import ConnectionError

from shop.api.live import Sales
from shop.infra.fanout import CHANNEL
from shop.infra.redis import state_redis
from shop.sales.models import Offer, Sale
from shop.snapshots import store
from shop.snapshots.availability import Level
from shop.snapshots.reading import current_availability
from tests.support.selling import buy, make_buyer, make_sale

pytestmark = pytest.mark.django_db(transaction=True)


def version():
    return Sales().read("sales/drop").version


def a_second_passes():
    state_redis().delete(store._keys("drop")[2])


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda: buy(make_buyer()), id="an order"),
        pytest.param(lambda: (Sale.objects.update(paused=True), a_second_passes()), id="an edit in SQL"),
        pytest.param(lambda: (Offer.objects.filter(variant__sku="B").update(price=1), a_second_passes()), id="a price"),
        pytest.param(lambda: Sales().renew("sales/drop"), id="a renewal"),
        pytest.param(lambda: state_redis().flushdb(), id="Redis loses everything"),
    ],
)
def test_the_version_rises_and_is_announced(change):
    make_sale(stock={"A": 5, "B": 5})
    before = version()
    with state_redis().pubsub() as subscription:
        subscription.subscribe(CHANNEL)
        subscription.get_message(timeout=30)
        change()
        assert version() > before
        assert subscription.get_message(timeout=30)["data"] == b"sales/drop"


def test_the_version_stays_while_nothing_changes():
    make_sale(stock=5)
    before = version()
    a_second_passes()
    store.publish("drop", {"A": Level(version=0, available=9, held=0, sold=0)})
    assert version() == before


def test_the_clock_raises_the_version_when_it_opens_and_ends_the_sale():
    now, hour = timezone.now(), timedelta(hours=1)
    make_sale(stock=5, starts_at=now + hour, ends_at=now + 2 * hour)
    upcoming, opened, ended = (current_availability("drop").version(now + hours * hour) for hours in range(3))
    assert upcoming < opened < ended


def test_the_version_rises_when_the_clock_has_stepped_back():
    make_sale(stock=5)
    state_redis().hset(store._keys("drop")[0], "revision", version() + 3600 * 10**6)
    before = version()
    buy(make_buyer())
    assert version() > before


def test_the_version_rises_into_and_out_of_an_outage_of_redis(monkeypatch):
    def away(*args, **kwargs):
        raise ConnectionError

    make_sale(stock=5)
    before = version()
    with monkeypatch.context() as outage:
        outage.setattr(store, "read", away)
        during = version()
    buy(make_buyer())
    assert before < during < version()
