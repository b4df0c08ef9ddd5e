import pytest
from django.utils import timezone

from shop.infra.jobs import Run
from shop.orders import jobs, steps
from shop.orders.models import Order
from tests.support.racing import race
from tests.support.selling import buy, differences, make_buyers, make_sale, run_out_of_time, stock_of

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_sweeps_in_small_batches_return_each_unit_once(monkeypatch):
    monkeypatch.setattr(steps, "BATCH", 2)
    make_sale(stock={"A": 10, "B": 20}, limit=2)
    standing, *lapsed = [buy(buyer, {"A": 1, "B": 2}) for buyer in make_buyers(10)]
    run_out_of_time(*lapsed)
    race([lambda: jobs.lapse_holds(Run(timezone.now()))] * 2)
    assert list(Order.objects.held()) == [standing]
    assert (stock_of("A"), stock_of("B"), differences()) == ((9, 1, 0), (18, 2, 0), [])
