from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection, transaction

from shop.catalog.models import Variant
from tests.support.selling import buy, make_buyer, make_sale

from .files import HEADER, load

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


def test_every_strategy_sells_a_product_that_an_import_has_locked(settings):
    make_sale(stock=9)
    with import_about_to_commit():
        for settings.CHECKOUT_STRATEGY in ["atomic", "optimistic", "redis_lock", "select_for_update"]:
            assert elsewhere(lambda: buy(make_buyer())).total == 1000
        # The control: whatever did lock the variant would be held up.
        with pytest.raises(OperationalError, match="could not obtain lock"):
            elsewhere(transaction.atomic(lambda: list(Variant.objects.select_for_update(nowait=True))))
