from concurrent.futures import ThreadPoolExecutor

import pytest

from shop.checkout.strategies import STRATEGIES
from tests.support.running_shop import answers

MIXED = [("select_for_update", "redis_lock"), ("optimistic", "atomic")]  # Between them, every strategy.
ALIKE = [pytest.param((name, name), marks=pytest.mark.long) for name in STRATEGIES]


@pytest.fixture(scope="module")
def nodes(shop):
    """Restarts the web nodes on the given strategies."""

    def use(first, second):
        shop.stop("web-1", "web-2")
        with ThreadPoolExecutor() as threads:
            list(
                threads.map(
                    lambda name, way: shop.start(name, CHECKOUT_STRATEGY=way), ("web-1", "web-2"), (first, second)
                )
            )

    yield use
    shop.restart("web-1", "web-2")


def last_unit_ten_times(shop):
    sale = shop.demo_sale(stock=1, offers=10, buyers=32)
    return sale, [shop.rush(sale, sku=sku) for sku in sale.skus]


@pytest.mark.parametrize("strategies", [*ALIKE, *MIXED], ids="+".join)
def test_exactly_the_stock_is_sold(shop, nodes, strategies):
    nodes(*strategies)

    sale, rounds = last_unit_ten_times(shop)
    assert [answers(responses) for responses in rounds] == [{201: 1, "all_held": 31}] * 10
    shop.assert_clean_audit(sale, told=[response for responses in rounds for response in responses])

    sale = shop.demo_sale(stock=200, buyers=600)
    responses = shop.rush(sale)
    assert answers(responses) == {201: 200, "all_held": 400}
    shop.assert_clean_audit(sale, told=responses)


def test_control_with_no_lock_oversells_under_the_same_race(shop, nodes):
    nodes(*["loadtests.unlocked.Unlocked"] * 2)
    sale, rounds = last_unit_ten_times(shop)
    assert max(answers(responses)[201] for responses in rounds) > 1
    audit = shop.manage("audit", f"--sale={sale.sale}")
    assert (audit.returncode, "oversold" in audit.stdout) == (1, True)
