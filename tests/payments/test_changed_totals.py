from unittest.mock import Mock

import pytest
from django.core import mail

from shop.orders.models import Address, Order
from shop.payments import settling, starting
from shop.payments.gateways.demo import DemoGateway
from shop.payments.models import Payment
from shop.payments.starting import start_payment
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.pricing.totals import TotalChanged
from tests.support.paying import ADDRESS, state_of
from tests.support.racing import meanwhile
from tests.support.selling import buy, differences, make_buyer, make_sale


@pytest.fixture
def order(till):
    make_sale(stock=1)
    ShippingRate.objects.create(name="US", countries=["US"], fee=1799)
    ShippingRate.objects.create(name="AU", countries=["AU"], fee=4499)
    return buy(make_buyer())


def page_for(order, country, **options):
    return Payment.objects.get(url=start_payment(order, Address(**ADDRESS | {"country": country}), **options))


def pages(till):
    return [(charge["amount"], charge["state"]) for charge in till.provider.charges()]


def test_the_page_for_an_earlier_total_is_closed_and_its_money_goes_back(till, order):
    cheap, dear = page_for(order, "US"), page_for(order, "AU")
    assert (state_of(order), pages(till)) == (("held", "unpaid"), [(2799, "expired"), (5499, "open")])

    till.tell(till.charge(cheap))
    assert (state_of(order), till.kept(order), differences()) == (("held", "refunded"), 0, [])
    assert "the total of this order had changed. $27.99" in mail.outbox[-1].body

    till.tell(till.charge(dear))
    assert (state_of(order), till.kept(order), differences()) == (("paid", "paid"), 5499, [])
    assert Order.objects.get().refunded == 0


@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "control"])
def test_a_total_that_changes_while_the_webhook_is_on_its_way_is_not_undercharged(till, order, monkeypatch, guarded):
    cheap = till.charge(page_for(order, "US"))
    meanwhile(monkeypatch, settling, "lock_order", lambda: page_for(order, "AU"))
    if not guarded:
        monkeypatch.setattr(settling, "_pays_in_full", lambda payment, order: True)
    till.tell(cheap)
    assert (state_of(order)[0], till.kept(order)) == (("held", 0) if guarded else ("paid", 2799))
    assert any("a total of 5499, and 2799 was paid" in each for each in differences()) != guarded


@pytest.mark.parametrize("old_page", ["expired", "open"], ids=["guarded", "control"])
def test_a_total_that_changes_during_a_slow_call_leaves_no_page_for_the_old_one(till, order, monkeypatch, old_page):
    if old_page == "open":
        monkeypatch.setattr(starting, "outbox", Mock())
    meanwhile(monkeypatch, DemoGateway, "start", lambda: (page_for(order, "AU"), state_of(order)))
    with pytest.raises(TotalChanged):
        page_for(order, "US")
    state_of(order)
    assert pages(till) == [(5499, "open"), (2799, old_page)]


def test_an_earlier_page_pays_once_the_total_is_its_own_again(till, order):
    first, _, last = (page_for(order, country) for country in ("US", "AU", "US"))
    till.tell(till.charge(first))
    till.tell(till.charge(last))
    assert (state_of(order), till.kept(order), differences()) == (("paid", "paid"), 2799, [])


def test_a_total_that_the_buyer_has_not_seen_closes_the_page_and_opens_none(till, order):
    page_for(order, "US")
    with pytest.raises(TotalChanged):
        page_for(order, "AU", total_seen=2799)
    state_of(order)
    assert (Order.objects.get().total, pages(till)) == (5499, [(2799, "expired")])


def test_an_order_that_becomes_free_keeps_no_money(till, order):
    DiscountCode.objects.create(code="GIFT", percent=100, free_shipping=True)
    page = page_for(order, "US")
    start_payment(order, Address(**ADDRESS), discount_code="GIFT")
    till.tell(till.charge(page))
    assert (state_of(order), till.kept(order), differences()) == (("paid", "paid"), 0, [])


def test_the_gateways_page_names_each_line_and_follows_an_included_tax(till, order):
    order.lines.update(name="<b>Tee</b>")
    DiscountCode.objects.create(code="TEN", percent=10)
    TaxRate.objects.create(name="VAT", country="GB", percent=20)
    untaxed, taxed = page_for(order, "VN", discount_code="TEN"), page_for(order, "GB")
    assert (untaxed.amount, taxed.amount, untaxed == taxed) == (900, 900, False)
    page = till.provider.request("GET", taxed.url).text
    for name, amount in [("1 of &lt;b&gt;Tee&lt;/b&gt;", "$10.00"), ("(TEN)", "-$1.00"), ("VAT (20%)", "$1.50")]:
        assert f"{name}</th><td>{amount}<" in page
