from datetime import timedelta

import pytest
from django.utils import timezone

from shop.checkout.refusals import AllHeld, KeyReused
from shop.infra.redis import state_redis
from shop.orders.models import Order
from shop.sales.models import Sale
from shop.snapshots import reading, store
from tests.support.selling import buy, make_buyer, make_sale, stock_of


@pytest.fixture
def winner(strategy):
    make_sale(stock=1, limit=2)
    return make_buyer()


def test_the_winner_of_the_last_unit_gets_the_same_order_again(winner):
    assert buy(winner, key="k").id == buy(winner, key="k").id
    assert stock_of() == (0, 1, 0)
    with pytest.raises(AllHeld):
        buy(winner, key="another")


def test_a_replay_works_after_the_node_died_right_after_the_commit(winner, monkeypatch):
    def die(*args, **kwargs):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(store, "publish", die)
        with pytest.raises(SystemExit):
            buy(winner, key="k")
    with pytest.raises(AllHeld):
        buy(make_buyer())  # Which also tells the snapshot.
    assert buy(winner, key="k").id == Order.objects.get().id


def test_a_replay_works_after_the_sale_has_ended(winner):
    order = buy(winner, key="k")
    Sale.objects.update(ends_at=timezone.now())
    store.expire("drop")
    assert buy(winner, key="k").id == order.id


def test_a_replay_works_after_redis_lost_everything(winner):
    order = buy(winner, key="k")
    state_redis().flushdb()
    assert buy(winner, key="k").id == order.id


def test_a_replay_works_after_a_failover_lost_the_newest_marks(winner):
    order = buy(winner, key="k")
    state_redis().delete("sale:{drop}:marks")
    store.expire("drop")
    assert buy(winner, key="k").id == order.id


@pytest.mark.parametrize("change", ["Redis is lost", "the address changes"])
def test_keys_come_back_a_batch_at_a_time_and_meanwhile_a_replay_still_works(
    change, monkeypatch, django_assert_num_queries
):
    sale, buyer, loser = make_sale(stock=5, limit=None), make_buyer(), make_buyer()
    orders = [buy(buyer, key=str(number)) for number in range(5)]
    for age, order in enumerate(reversed(orders), 1):
        Order.objects.filter(id=order.id).update(created_at=timezone.now() - timedelta(minutes=age))
    for name, value in {"REBUILD_EVERY_MS": 60_000, "USABLE_FOR_MS": 60_000}.items():
        monkeypatch.setattr(store, name, value)
    monkeypatch.setattr(reading, "KEYS_AT_A_TIME", 2)
    if change == "Redis is lost":
        state_redis().flushdb()
    else:
        Sale.objects.update(slug="moved")
    sale.refresh_from_db()

    assert buy(buyer, key="4", sale=sale.slug).id == orders[4].id
    assert state_redis().scard(f"sale:{{{sale.slug}}}:marks") == 2
    with django_assert_num_queries(1), pytest.raises(AllHeld):
        buy(loser, sale=sale.slug)

    for _ in range(4):
        store.expire(sale.slug)
        reading.read_snapshot(sale.slug)
    assert buy(buyer, key="4", sale=sale.slug).id == orders[4].id
    with django_assert_num_queries(0), pytest.raises(AllHeld):
        buy(loser, sale=sale.slug)


def test_a_sale_that_takes_over_anothers_address_brings_its_own_keys(winner):
    make_sale("other", stock={"B": 1})
    order = buy(winner, {"B": 1}, key="k", sale="other")
    Order.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    reading.read_snapshot("drop")
    Sale.objects.filter(slug="drop").update(slug="old")
    Sale.objects.filter(slug="other").update(slug="drop")
    store.expire("drop")
    assert buy(winner, {"B": 1}, key="k").id == order.id


def test_a_key_cannot_be_used_for_a_different_order(winner):
    make_sale("other", stock={"B": 1})
    buy(winner, key="k")
    with pytest.raises(KeyReused):
        buy(winner, 2, key="k")
    with pytest.raises(KeyReused):
        buy(winner, {"B": 1}, key="k", sale="other")


def test_keys_belong_to_their_customer():
    make_sale(stock=2)
    assert buy(make_buyer(), key="k").id != buy(make_buyer(), key="k").id
