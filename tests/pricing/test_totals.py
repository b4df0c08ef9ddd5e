from decimal import Decimal

import pytest
from django.core.management import CommandError

from shop.dashboard.currency import change_currency
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.sales.models import Sale
from tests.dashboard.test_demo import demo_sale
from tests.support.api import problem
from tests.support.paying import state_of
from tests.support.selling import differences, make_sale

from .buyers import ALBERTA, BERLIN, LEEDS, OREGON, QUEBEC, SYDNEY, TEXAS, Buyer


@pytest.fixture
def sale(till):
    return make_sale(stock={"A": 20, "B": 20}, limit=None, shipping_fee=500)


def fees(buyer, *addresses):
    return [buyer.page(address).amount - 1000 for address in addresses]


def test_an_order_pays_the_rate_that_fits_best(sale):
    buyer = Buyer()
    ShippingRate.objects.create(countries=["AU", "NZ"], fee=1500)
    ShippingRate.objects.create(countries=["US"], fee=1, sale=make_sale("other", stock={"C": 1}))
    Sale.objects.update(shipping_fee=900)  # Too late for this order.
    assert fees(buyer, SYDNEY, TEXAS) == [1500, 500]
    ShippingRate.objects.create(fee=2000)
    assert fees(buyer, SYDNEY, TEXAS) == [1500, 2000]
    ShippingRate.objects.create(countries=["AU"], fee=700, sale=sale)
    assert fees(buyer, SYDNEY, TEXAS) == [700, 2000]


def test_shipping_is_free_from_an_amount_whatever_the_discount(sale):
    ShippingRate.objects.create(fee=800, free_from=2000)
    DiscountCode.objects.create(code="TEN", percent=10)
    assert (Buyer(1).page().amount, Buyer(2).page(discount_code="TEN").amount) == (1800, 1800)


def test_the_page_of_a_cheaper_address_cannot_pay_for_a_dearer_one(sale, till):
    ShippingRate.objects.create(countries=["AU"], fee=3500)
    buyer = Buyer()
    cheap, dear = till.charge(buyer.page(TEXAS)), buyer.page(SYDNEY)
    till.tell(cheap)
    assert (state_of(buyer.order)[0], till.kept(buyer.order)) == ("held", 0)
    till.tell(till.charge(dear))
    assert (state_of(buyer.order)[0], till.kept(buyer.order), differences()) == ("paid", 4500, [])


def test_a_client_can_insist_on_the_total_that_it_showed(sale):
    ShippingRate.objects.create(countries=["AU"], fee=3500)
    buyer = Buyer()
    assert problem(buyer.start(SYDNEY, total=1500)) == (409, "total_changed")
    assert buyer.page(SYDNEY, total=buyer.figures("total")[0]).amount == 4500


@pytest.mark.parametrize(
    ("address", "lines", "total"),
    [
        (LEEDS, [("Includes VAT (20%)", 583)], 3500),
        (TEXAS, [("Sales tax (8.25%)", 248)], 3748),  # 247.5, and not on shipping.
        (OREGON, [], 3500),
        (ALBERTA, [("GST (5%)", 175)], 3675),
        (QUEBEC, [("GST (5%)", 175), ("QST (9.975%)", 349)], 4024),
        (BERLIN, [("Levy (10%)", 294), ("Includes VAT (19%)", 559)], 3794),  # On the price without VAT.
    ],
)
def test_tax_follows_the_country_and_region(sale, till, address, lines, total):
    for name, country, region, percent, included in [
        ("VAT", "GB", "", "20", True),
        ("GST", "CA", "", "5", False),
        ("GST", "CA", "QC", "5", False),
        ("QST", "CA", "QC", "9.975", False),
        ("VAT", "DE", "", "19", True),
        ("Levy", "DE", "", "10", False),
    ]:
        TaxRate.objects.create(name=name, country=country, region=region, percent=percent, included=included)
    TaxRate.objects.create(
        name="Sales tax", country="US", region="TX", percent="8.25", included=False, on_shipping=False
    )
    buyer = Buyer({"A": 2, "B": 1}).pay(till, address)
    adjustments, tax = buyer.figures("adjustments", "tax")
    assert [(each["name"], each["amount"]) for each in adjustments] == [("Shipping", 500), *lines]
    assert (tax, till.kept(buyer.order), differences()) == (sum(amount for _, amount in lines), total, [])


def test_demo_sale_sets_a_price_shipping_tax_and_a_code(till):
    options = ["--price=20.00", "--discount=Save:10:1", "--shipping=au:15.00", "--shipping=NZ:9", "--tax=AU:10"]
    for slug in ("one", "two"):  # Each has rates and a code of its own.
        sku = demo_sale(f"--slug={slug}", "--stock=5", *options)["skus"][0]
        buyer = Buyer({sku: 1}, sale=slug)
        assert buyer.figures() == (0, 0, 0, 2000)
        buyer.page(SYDNEY, discount_code="save")
        assert buyer.figures() == (1500, 200, 300, 3300)
        assert problem(Buyer({sku: 1}, sale=slug).start(discount_code="SAVE")) == (409, "code_used_up")


@pytest.mark.parametrize(
    "bad", ["--price=1.001", "--price=-1", "--discount=A:101:1", "--discount=A:5", "--shipping=XX:1", "--tax=GB:101"]
)
def test_demo_sale_names_a_bad_price_and_makes_nothing(transactional_db, bad):
    with pytest.raises(CommandError, match=bad.split("=")[0]):
        demo_sale("--slug=s", "--stock=1", bad)
    assert not Sale.objects.exists()


def test_a_new_currency_converts_rates_and_codes_and_no_old_hold_pays_them(sale, settings):
    rate, code = ShippingRate.objects.create(fee=800, free_from=5000), DiscountCode.objects.create(code="A", amount=100)
    buyer = Buyer()
    change_currency("JPY", rate=Decimal(150))
    settings.CURRENCY = "JPY"
    for each in (rate, code):
        each.refresh_from_db()
    assert (rate.fee, rate.free_from, code.amount) == (1200, 7500, 150)
    assert problem(buyer.start()) == (409, "currency_changed")
