# ruff: noqa: I001, RUF100  (Until the recipe is followed, ruff takes its modules for a library's.)
from functools import partial
from itertools import cycle

from shop.checkout import placing
from shop.checkout.strategies import get_strategy
from shop.checkout.strategies.atomic import Atomic
from shop.checkout.strategies.conditional import Conditional
from shop.checkout.strategies.select_for_update import SelectForUpdate
from shop.inventory.models import Stock
from shop.snapshots.reading import current_availability
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_buyers, make_sale


def test_the_setting_chooses_it_and_its_count_reaches_the_snapshot(transactional_db):
    assert isinstance(get_strategy(), Conditional)
    make_sale(stock=2)
    version = Stock.objects.get().version
    buy(make_buyer())
    assert Stock.objects.get().version > version
    assert current_availability("drop").levels["A"].available == 1


def test_it_sells_one_offer_beside_other_strategies(transactional_db, monkeypatch):
    monkeypatch.setattr(placing, "get_strategy", cycle([Conditional(), Atomic(), SelectForUpdate()]).__next__)
    make_sale(stock=5)
    assert outcomes(race(partial(buy, buyer) for buyer in make_buyers(12))) == {"ok": 5, "all_held": 7}
    assert differences() == []
