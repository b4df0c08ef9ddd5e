from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from shop.accounts.models import User
from shop.checkout import placing
from shop.checkout.refusals import AllHeld, NotOpen, SoldOut
from shop.infra.refusals import Busy, NotFound, NotSignedIn, as_refusal
from shop.inventory.models import Stock
from shop.orders.models import Order
from shop.orders.steps import cancel_order
from shop.sales.models import Offer, Sale
from shop.snapshots.reading import current_availability
from tests.support.racing import meanwhile, race
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of


def test_an_order_keeps_the_price_and_name_it_was_sold_at(strategy):
    make_sale(stock={"A": 5, "B": 5}, limit=3, shipping_fee=450, hold_seconds=90)
    buy(make_buyer(), {"A": 3, "B": 1})
    Offer.objects.update(price=1)

    order = Order.objects.get()
    assert (order.status, order.total, order.currency) == ("held", 4450, "USD")
    assert order.expires_at - order.created_at == timedelta(seconds=90)
    assert list(order.lines.values_list("name", "price", "quantity")) == [
        ("Product A", 1000, 3),
        ("Product B", 1000, 1),
    ]
    assert (stock_of("A"), stock_of("B")) == ((2, 3, 0), (4, 1, 0))


def test_all_lines_or_none(strategy, monkeypatch):
    make_sale(stock={"A": 5, "B": 1})
    meanwhile(monkeypatch, placing, "draft_order", lambda: buy(make_buyer(), {"B": 1}))
    with pytest.raises(AllHeld):
        buy(make_buyer(), {"A": 1, "B": 1})
    assert stock_of("A") == (5, 0, 0)
    assert differences() == []


def test_units_in_unpaid_holds_are_not_called_sold_out():
    make_sale(stock=2, limit=5)
    buy(make_buyer(), 2)
    with pytest.raises(AllHeld, match="may come back"):
        buy(make_buyer())
    with pytest.raises(SoldOut):
        buy(make_buyer(), 3)


def test_cancelling_returns_the_unit_and_the_limit_at_once(strategy):
    make_sale(stock=1)
    buyer = make_buyer()
    cancel_order(order_id=buy(buyer).id, customer_id=buyer.pk)
    assert buy(buyer).status == "held"
    assert differences() == []


def test_a_sale_with_no_limit_has_none():
    make_sale(stock=10, limit=None)
    buyer = make_buyer()
    buy(buyer, 6), buy(buyer, 4)
    assert stock_of() == (0, 10, 0)
    assert differences() == []


@pytest.mark.parametrize(
    "change",
    [{"paused": True}, {"ends_at": timezone.now()}, {"starts_at": timezone.now() + timedelta(days=1)}],
    ids=["paused", "ended", "upcoming"],
)
def test_postgres_refuses_a_closed_sale_that_the_snapshot_thinks_open(strategy, monkeypatch, change):
    make_sale(stock=1)
    meanwhile(monkeypatch, placing, "draft_order", lambda: Sale.objects.update(**change))
    with pytest.raises(NotOpen):
        buy(make_buyer())
    assert not Order.objects.exists()


@pytest.mark.parametrize("change", [{"is_active": False}, {"password": "another"}], ids=["inactive", "new password"])
def test_a_session_that_is_no_longer_good_can_neither_buy_nor_replay(strategy, change):
    make_sale(stock=5, limit=5)
    buyer = make_buyer()
    buy(buyer, key="first")
    User.objects.update(**change)
    for key in ("first", "second"):
        with pytest.raises(NotSignedIn):
            buy(buyer, key=key)
    assert stock_of() == (4, 1, 0)


def test_a_row_that_stays_locked_ends_in_busy():
    make_sale(stock=1)
    current_availability("drop")
    buyer = make_buyer()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '1min'")
        Stock.objects.select_for_update().get()
        with pytest.raises(OperationalError) as waited:
            race([lambda: buy(buyer)])
    assert isinstance(as_refusal(waited.value), Busy)
    assert not Order.objects.exists()


@pytest.mark.parametrize("text", ["it's", "100%s %(x)s", "a;b--", "\\' OR 1=1", "Bàn phím 🎮"])
def test_names_skus_and_keys_stay_text(text):
    make_sale(stock={text: 1})
    buy(make_buyer(), {text: 1}, key=text)
    assert Order.objects.values_list("idempotency_key", "lines__sku").get() == (text, text)


def test_a_sale_deleted_a_moment_ago_is_not_found(monkeypatch):
    make_sale(stock=1)
    meanwhile(monkeypatch, placing, "draft_order", lambda: Sale.objects.all().delete())
    with pytest.raises(NotFound):
        buy(make_buyer())
