import pytest
from django.db import transaction
from django.utils import timezone

from shop.orders.models import Address, Order
from shop.payments.refunding import refund_order
from shop.pricing import correcting
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.sales.models import Sale
from tests.support.api import problem
from tests.support.forms import form_of
from tests.support.racing import meanwhile
from tests.support.selling import differences, make_sale

from .buyers import BERLIN, LEEDS, OREGON, SYDNEY, TEXAS, Buyer

NEXT_DOOR = {"line1": "3 High Street"}


@pytest.fixture(autouse=True)
def sale(till):
    ShippingRate.objects.create(countries=["AU"], fee=1500)
    TaxRate.objects.create(name="Sales tax", country="US", region="TX", percent=8, included=False)
    TaxRate.objects.create(name="VAT", country="GB", percent=20)
    TaxRate.objects.create(name="VAT", country="DE", percent=19)
    return make_sale(stock=5, shipping_fee=500)


def test_a_buyer_mends_a_street_even_after_the_rates_the_code_and_the_sale_have_changed(till, client):
    DiscountCode.objects.create(code="TEN", percent=10)
    buyer = Buyer().pay(till, discount_code="TEN")
    paid = buyer.figures()
    TaxRate.objects.update(percent=9)
    DiscountCode.objects.update(ends_at=timezone.now(), percent=50)
    Sale.objects.update(ships_to=["GB"])
    client.force_login(buyer.client.user)
    path = f"{buyer.order.get_absolute_url()}address/"
    assert path in client.get(buyer.order.get_absolute_url()).text
    form = form_of(client.get(path)) | NEXT_DOOR
    assert "3 High Street, Austin TX" in client.post(path, form, follow=True).text
    assert (buyer.figures(), differences()) == (paid, [])


@pytest.mark.parametrize("address", [SYDNEY, OREGON])
def test_an_address_that_costs_more_or_less_is_refused(till, address):
    buyer = Buyer().pay(till)
    assert problem(buyer.post("address", address=address)) == (409, "costs_differently")
    assert Address.objects.get().region == "TX"


def test_the_same_total_takes_the_new_countrys_tax(till):
    buyer = Buyer().pay(till, LEEDS)
    assert buyer.figures("tax", "total") == (250, 1500)
    assert buyer.post("address", address=BERLIN).status_code == 200
    assert (buyer.figures("tax", "total"), differences()) == ((239, 1500), [])


def test_only_a_refund_out_of_the_total_fixes_its_tax(till):
    buyer = Buyer()
    stale = till.charge(buyer.page(SYDNEY))
    buyer.pay(till, LEEDS), till.tell(stale)
    assert buyer.post("address", address=BERLIN).status_code == 200
    refund_order(order_id=buyer.order.id, amount=100)
    assert problem(buyer.post("address", address=LEEDS)) == (409, "costs_differently")


def test_an_order_from_before_regions_can_be_given_one(till):
    buyer = Buyer().pay(till, OREGON)
    Address.objects.update(region="")
    Order.objects.update(stored_adjustments=None, flat_shipping_fee=None)
    assert problem(buyer.post("address", address=SYDNEY)) == (409, "costs_differently")
    assert buyer.post("address", address=TEXAS).json()["total"] == 1500


def test_an_order_in_an_earlier_currency_can_move_only_within_its_region(till, settings):
    buyer = Buyer().pay(till, SYDNEY)
    settings.CURRENCY = "JPY"
    assert problem(buyer.post("address", address=LEEDS)) == (409, "costs_differently")
    assert buyer.post("address", address=SYDNEY | NEXT_DOOR).status_code == 200


def test_only_a_paid_order_that_is_not_with_the_warehouse_can_be_corrected(till):
    assert problem(Buyer().post("address", address=TEXAS)) == (409, "wrong_state")
    buyer = Buyer().pay(till)
    Order.objects.update(sent_to_warehouse_at=timezone.now())
    assert problem(buyer.post("address", address=TEXAS | NEXT_DOOR)) == (409, "with_the_warehouse")
    assert Address.objects.get().line1 == TEXAS["line1"]


@pytest.mark.parametrize("is_locked", [True, False], ids=["locked", "control"])
def test_the_warehouse_never_has_an_address_that_is_corrected_afterwards(till, monkeypatch, is_locked):
    buyer, packed = Buyer().pay(till), []

    def send_to_warehouse():
        with transaction.atomic():
            if Order.objects.select_for_update(no_key=True, skip_locked=True).first():
                Order.objects.update(sent_to_warehouse_at=timezone.now())
                packed.append(Address.objects.get().line1)

    if not is_locked:
        monkeypatch.setattr(correcting, "lock_order", lambda order_id: Order.objects.get(id=order_id))
    meanwhile(monkeypatch, correcting, "check_can_correct", send_to_warehouse, after=True)
    assert buyer.post("address", address=TEXAS | NEXT_DOOR).status_code == 200
    assert packed == ([] if is_locked else [TEXAS["line1"]])
