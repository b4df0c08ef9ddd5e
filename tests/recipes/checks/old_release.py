"""Halfway through a deploy: the unchanged code, on the database that order-field.md has migrated."""

import pytest
from django.db import IntegrityError, connection

from shop.orders.models import Order
from tests.support.selling import buy, make_buyer, make_sale


def test_the_old_release_still_sells(transactional_db):
    assert not hasattr(Order, "gift_note")
    make_sale(stock=1)
    buy(make_buyer())
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT gift_note FROM orders_order").fetchall() == [("",)]


def test_control_with_no_default_in_the_database_it_cannot(transactional_db):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE orders_order ALTER gift_note DROP DEFAULT")
    make_sale(stock=1)
    with pytest.raises(IntegrityError, match="gift_note"):
        buy(make_buyer())
