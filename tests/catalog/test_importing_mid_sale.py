from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from shop.catalog.importing import BadFile, BadRows, plan_import, read_file, write_plan
from shop.catalog.models import Variant
from shop.sales.models import Offer, Sale
from tests.support.selling import buy, make_buyer, make_sale

from .files import HEADER, load, opened

pytestmark = pytest.mark.django_db(transaction=True)


def elsewhere(step):
    def run():
        try:
            return step()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


@contextmanager
def import_about_to_commit():
    with transaction.atomic():
        connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        load(HEADER + "A,A new name,Big,New words,99\nB,A new name,Small,,1\n")
        yield


def test_a_list_price_cannot_fall_below_that_of_an_offer_until_its_sale_ends():
    make_sale(stock=1)
    with pytest.raises(BadRows) as refused:
        load("sku,price\nA,9.99\n")
    assert str(refused.value.problems[0]).startswith("Line 2: The sale “Drop” offers A at $10.00")
    assert load("sku,price\nA,10\n").updated == 1
    Sale.objects.update(starts_at=timezone.now() - timedelta(days=1), ends_at=timezone.now())
    assert load("sku,price\nA,1\n").updated == 1


def test_an_offer_that_was_raised_after_the_plan_stops_the_write():
    make_sale(stock=1)
    plan = plan_import(read_file(opened("sku,price\nA,12\n")))
    Offer.objects.update(price=1500)
    with pytest.raises(BadRows):
        write_plan(plan)
    assert Variant.objects.get().list_price == 2000


def test_a_sku_that_was_added_in_other_letter_case_after_the_plan_stops_the_write():
    plan = plan_import(read_file(opened(HEADER + "T-S,Tee,,,1\n")))
    load(HEADER + "t-s,Tee,,,1\n")
    with pytest.raises(BadFile, match="during the import"):
        write_plan(plan)


def test_every_strategy_sells_a_product_that_an_import_has_locked(settings):
    make_sale(stock=9)
    with import_about_to_commit():
        for settings.CHECKOUT_STRATEGY in ["atomic", "optimistic", "redis_lock", "select_for_update"]:
            assert elsewhere(lambda: buy(make_buyer())).total == 1000
        # The control: whatever did lock the variant would be held up.
        with pytest.raises(OperationalError, match="could not obtain lock"):
            elsewhere(transaction.atomic(lambda: list(Variant.objects.select_for_update(nowait=True))))
