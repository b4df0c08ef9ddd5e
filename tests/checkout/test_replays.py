import pytest
from django.utils import timezone

from shop.checkout.refusals import AllHeld, KeyReused
from shop.infra.redis import state_redis
from shop.inventory import snapshots
from shop.orders.models import Order
from shop.sales.models import Sale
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
        patch.setattr(snapshots, "publish", die)
        with pytest.raises(SystemExit):
            buy(winner, key="k")
    with pytest.raises(AllHeld):
        buy(make_buyer())  # Which also tells the snapshot.
    assert buy(winner, key="k").id == Order.objects.get().id


def test_a_replay_works_after_the_sale_has_ended(winner):
    order = buy(winner, key="k")
    Sale.objects.update(ends_at=timezone.now())
    snapshots.expire("drop")
    assert buy(winner, key="k").id == order.id


def test_a_replay_works_after_redis_lost_everything(winner):
    order = buy(winner, key="k")
    state_redis().flushdb()
    assert buy(winner, key="k").id == order.id


def test_a_replay_works_after_a_failover_lost_the_newest_marks(winner):
    order = buy(winner, key="k")
    state_redis().delete("sale:{drop}:marks")
    snapshots.expire("drop")
    assert buy(winner, key="k").id == order.id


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
