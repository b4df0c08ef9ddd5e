"""Staff change a sale after the buyer has looked at it."""

import pytest
from django.utils import timezone

from shop.sales.models import Offer, Sale
from shop.snapshots import store
from shop.snapshots.reading import read_snapshot
from tests.support.api import Shopper, problem
from tests.support.selling import PRICE, make_sale, stock_of


def seen(price=PRICE, **others):
    return {"lines": [{"sku": "A", "quantity": 1, "price": price}], **others}


def change(rows, **fields):
    rows.objects.update(**fields)
    store.expire("drop")


def test_a_higher_price_is_refused_also_on_a_retry_and_the_same_key_then_orders(strategy):
    make_sale(stock=5)
    shopper = Shopper()
    change(Offer, price=1600)
    for _ in range(2):
        refused = shopper.order(seen(), key="k")
        assert (problem(refused), "$16.00" in refused.json()["detail"]) == ((409, "price_changed"), True)
    assert stock_of() == (5, 0, 0)
    assert shopper.order(seen(1600), key="k").json()["total"] == 1600


def test_a_higher_shipping_fee_is_refused():
    make_sale(stock=5, shipping_fee=500)
    assert problem(Shopper().order(seen(shipping_fee=0))) == (409, "price_changed")
    assert Shopper().order(seen(shipping_fee=500)).status_code == 201


def test_a_lower_price_is_given_and_a_later_rise_does_not_spoil_a_replay():
    make_sale(stock=5)
    shopper = Shopper()
    change(Offer, price=800)
    order = shopper.order(seen(), key="k").json()
    change(Offer, price=1600)
    assert (order["total"], shopper.order(seen(), key="k").json()) == (800, order)


@pytest.mark.parametrize(("rows", "field"), [(Offer, "withdrawn_at"), (Sale, "published_at")])
def test_postgresql_refuses_what_the_snapshot_still_offers(strategy, monkeypatch, rows, field):
    make_sale(stock=5)
    stale = read_snapshot("drop")
    rows.objects.update(**{field: timezone.now() if rows is Offer else None})
    monkeypatch.setattr("shop.checkout.placing.read_snapshot", lambda *args, **kwargs: stale)
    assert (problem(Shopper().order()), stock_of()) == ((404, "not_found"), (5, 0, 0))
