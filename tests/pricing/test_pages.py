import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from shop.infra.outbox.delivery import deliver_due
from shop.orders.models import Address, Order
from shop.payments.refunding import refund_order
from shop.pricing.models import CodeUse, DiscountCode, ShippingRate, TaxRate
from shop.sales.models import Sale
from shop.warehouse.documents import order_document
from tests.dashboard.staff import signed_in_as
from tests.support.forms import form_of
from tests.support.paying import lapse
from tests.support.selling import buy, make_sale

from .buyers import LEEDS, SYDNEY, TEXAS, Buyer

ADMIN = "/admin/pricing"


@pytest.fixture
def buyer(till, client):
    make_sale(stock=9, limit=9, shipping_fee=500)
    client.force_login((buyer := Buyer()).client.user)
    buyer.path = buyer.order.get_absolute_url()
    return buyer


def words(response):
    return " ".join(strip_tags(response.text.replace("<dd", " <dd")).split())


def send(client, path, page, **fields):
    return client.post(path, form_of(page) | fields)


def test_a_plain_sale_asks_for_no_code_and_goes_straight_to_the_gateway(buyer, client):
    page = client.get(buyer.path)
    assert ("discount_code" in page.text, "Total $15.00" in words(page)) == (False, True)
    assert send(client, buyer.path, page, **TEXAS).url == buyer.order.payments.get().url


def test_with_no_script_the_buyer_sees_the_total_before_the_gateway(buyer, client):
    ShippingRate.objects.create(countries=["AU"], fee=1500)
    TaxRate.objects.create(name="GST", country="AU", percent=10)
    page = client.get(buyer.path)
    assert ("Shipping By your address" in words(page), "Total $" in words(page)) == (True, False)
    assert send(client, buyer.path, page, **SYDNEY).url == buyer.path
    page = client.get(buyer.path)
    assert "Shipping $15.00 Total $25.00 Includes GST (10%) $2.27" in words(page)
    assert not buyer.order.payments.exists()

    ShippingRate.objects.update(fee=1600)  # While the page is open.
    assert send(client, buyer.path, page).url == buyer.path
    assert send(client, buyer.path, client.get(buyer.path)).url == buyer.order.payments.get(amount=2600).url


def test_applying_a_code_keeps_what_was_typed_and_saves_nothing(buyer, client):
    DiscountCode.objects.create(code="TEN", percent=10, max_uses=1)
    page = send(client, buyer.path, client.get(buyer.path), name="Ann", discount_code="ten", update="")
    assert "Shipping $5.00 Discount (TEN) -$1.00 Total $14.00" in words(page)
    assert (form_of(page)["name"], "errorlist" in page.text) == ("Ann", False)
    assert (Address.objects.exists(), CodeUse.objects.exists(), buyer.stored().total) == (False, False, 1500)

    Buyer().page(discount_code="TEN")
    refused = send(client, buyer.path, page, **TEXAS)
    assert ("used up" in refused.text, form_of(refused)["city"], form_of(refused)["total"]) == (True, "Austin", "1500")


def test_the_fields_follow_the_country(buyer, client):
    def fields(country):
        page = client.post(buyer.path, {"country": country, "update": ""}).text
        return re.findall(r'<div class="field (?:region|postal_code)">\s*<label[^>]*>([^<]*)', page)

    assert (fields("US"), fields("CA")) == (["State", "ZIP code"], ["Province", "Postal code"])
    assert (fields("GB"), fields("\0")) == (["Postal code"], ["State or province", "Postal code"])


def test_the_last_address_is_offered_again_with_its_total(buyer, client):
    ShippingRate.objects.create(countries=["AU"], fee=1500)
    buyer.page(SYDNEY | {"phone": "0412 345 678"})
    again = buy(buyer.client.user)
    page = client.get(again.get_absolute_url())
    assert form_of(page).items() >= {"region": "NSW", "phone": "+61412345678", "total": "2500"}.items()
    assert send(client, again.get_absolute_url(), page).url == again.payments.get().url
    Sale.objects.update(ships_to=["GB"])
    elsewhere = form_of(client.get(buy(buyer.client.user).get_absolute_url()))
    assert (elsewhere["country"], elsewhere["city"]) == (["GB"], "")


def test_a_form_that_is_sent_after_the_order_was_paid_changes_nothing(buyer, client, till):
    buyer.pay(till, LEEDS)
    page = client.post(buyer.path, TEXAS | {"region": ""})
    assert (page.status_code, "Leeds" in page.text, "Austin" in page.text) == (409, True, False)


def test_a_region_does_not_outlive_its_country(buyer, client):
    buyer.page(TEXAS)
    client.post(buyer.path, {name: text for name, text in LEEDS.items() if text})
    assert Address.objects.values_list("country", "region").get() == ("GB", "")


def test_the_receipt_links_to_the_parcel_and_says_refunded_only_once_it_is(buyer, client, till):
    buyer.pay(till, LEEDS)
    parcel = {"carrier": "UPS", "tracking_number": "<1Z>", "tracking_url": "https://example.com/?a=1&b"}
    Order.objects.update(status="fulfilled", **parcel)
    page = client.get(buyer.path).text
    assert ('href="https://example.com/?a=1&amp;b"' in page, "&lt;1Z&gt;" in page, "/address/" in page) == (1, 1, 0)
    Order.objects.update(status="refunded")
    assert all("refunded" not in words(client.get(path)).lower() for path in (buyer.path, "/orders/"))
    Order.objects.update(payment_status="refunded", refunded=1500)
    assert "Refunded $15.00" in words(client.get(buyer.path))


def test_a_late_payer_is_not_told_to_order_again_while_the_gateway_cannot_be_asked(buyer, client, till):
    till.charge(buyer.page())
    lapse(buyer.order)
    till.provider.stop()
    page = words(client.get(f"{buyer.path}back/", follow=True))
    assert ("do not order again" in page, "No payment has reached us" in page) == (True, False)
    till.provider.start()
    assert "Your order is paid" in client.get(f"{buyer.path}back/", follow=True).text


def test_a_part_refund_names_the_tax_that_went_back(buyer, till, client, admin_client, mailoutbox):
    TaxRate.objects.create(name="VAT", country="GB", percent=20)
    buyer.pay(till, LEEDS)
    refund_order(order_id=buyer.order.id, amount=600), deliver_due()
    assert buyer.figures("total", "tax", "refunded", "refunded_tax") == (1500, 250, 600, 100)
    assert order_document(buyer.order.id)["refunded_tax"] == 100
    assert "Refunded $6.00 Tax within that $1.00" in words(client.get(buyer.path))
    assert "Tax within that$1.00" in words(admin_client.get(f"/admin/orders/order/{buyer.order.id}/change/"))
    assert any("Refunded: $6.00\nTax within that: $1.00" in sent.body for sent in mailoutbox)


def test_a_free_orders_refund_speaks_of_no_payment(buyer, client):
    DiscountCode.objects.create(code="GIFT", percent=100, free_shipping=True)
    buyer.start(discount_code="GIFT")
    refund_order(order_id=buyer.order.id)
    assert "We have refunded your order." in words(client.get(buyer.path))


def test_the_footer_and_the_sale_say_what_staff_have_set_up(buyer, client):
    staff = signed_in_as("Sale manager")

    def add(model, **form):
        assert staff.post(f"{ADMIN}/{model}/add/", form).status_code == 302
        return words(client.get("/sales/drop/"))

    assert "tax" not in words(client.get("/sales/drop/")).lower()
    assert "Prices include tax." in add("taxrate", name="VAT", country="GB", percent=20, included="on")
    assert "included in prices or added" in add("taxrate", name="Sales tax", country="US", region="texas", percent=8)
    staff.post(f"{ADMIN}/taxrate/{TaxRate.objects.get(country='GB').pk}/delete/", {"post": "yes"})
    assert "Any tax is added at checkout." in words(client.get("/"))
    assert "Shipping $8.00 an order, free on orders of $50.00" in add("shippingrate", name="All", fee=8, free_from=50)
    assert "Shipping from $3.00, worldwide" in add("shippingrate", name="Home", countries=["US"], fee=3)

    with CaptureQueriesContext(connection) as queries:
        form = words(client.get("/sales/drop/buy/?sku=A&units=2&key=k"))
    assert "Shipping By your address Tax By your address Subtotal $20.00" in form
    assert "pricing_" not in str(list(queries))


@pytest.mark.parametrize(
    ("model", "form", "says"),
    [
        ("shippingrate", {"name": "Twice", "countries": ["NZ", "AU"], "fee": 1}, "already covers Australia"),
        ("shippingrate", {"name": "Odd", "countries": ["NZ"], "fee": "1.001"}, "2 decimal places"),
        ("taxrate", {"name": "GST", "country": "AU", "percent": 5}, "already has a tax"),
        ("taxrate", {"name": "GST", "country": "AU", "region": "TX", "percent": 5}, "NSW"),
        ("taxrate", {"name": "VAT", "country": "GB", "percent": 101}, "less than or equal to 100"),
        ("discountcode", {"code": "t e n", "percent": 5}, "exists already"),
        ("discountcode", {"code": "\u200b", "percent": 5}, "1 to 40"),
        ("discountcode", {"code": "NEW"}, "or free shipping"),
        ("discountcode", {"code": "NEW", "percent": 5, "amount": 5}, "not both"),
    ],
)
def test_the_admin_says_what_is_wrong(transactional_db, model, form, says):
    ShippingRate.objects.create(name="Oz", countries=["AU"], fee=1)
    TaxRate.objects.create(name="GST", country="AU", percent=10)
    DiscountCode.objects.create(code="TEN", percent=10)
    assert says in signed_in_as("Sale manager").post(f"{ADMIN}/{model}/add/", form).text


def test_the_admin_counts_only_uses_that_stand(buyer, till):
    DiscountCode.objects.create(code="TEN", percent=10, max_uses=5)
    Buyer().pay(till, discount_code="TEN")
    Buyer().page(discount_code="TEN")
    buyer.page(discount_code="TEN")
    buyer.post("cancel")
    assert "2 of 5" in signed_in_as("Sale manager").get(f"{ADMIN}/discountcode/?q=t+en").text
