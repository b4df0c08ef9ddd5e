"""Going to Stripe's page, and finding out how it ended."""

from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from shop.accounts.models import User
from shop.orders.models import Order
from shop.payments import reconciling
from shop.payments.calling import CannotPayNow, TotalRefused
from shop.payments.closing import close_ended_payments
from shop.payments.gateways import get_gateway
from shop.payments.gateways.stripe_checkout import calls, gateway
from shop.payments.models import Payment
from shop.payments.starting import ask_about_payment, payment_is_in_doubt
from shop.pricing.models import CodeUse, DiscountCode, TaxRate
from tests.support.paying import lapse
from tests.support.selling import buy, differences, make_buyer, make_sale, verify_email


@pytest.fixture
def stripe(stripe_till):
    make_sale(stock=50)
    return stripe_till


def sent(stripe):
    return [each.parameters for each in stripe.exchanges if each.call == "POST /v1/checkout/sessions"][-1]


def items(stripe):
    prices = [item["price_data"] for item in sent(stripe)["line_items"]]
    return [(price["product_data"]["name"], price["unit_amount"]) for price in prices]


def test_stripes_page_names_each_line_and_equal_discounts_share_a_coupon(stripe):
    DiscountCode.objects.create(code="TEN", percent=10)
    TaxRate.objects.create(name="VAT", country="VN", percent=20)
    for _ in range(2):
        stripe.take(buy(make_buyer()), discount_code="TEN")
        assert items(stripe) == [("1 of Product A", 1000), ("Shipping", 0)]
    [coupon] = stripe.account.coupons.values()
    assert (coupon["name"], coupon["amount_off"]) == ("Discount (TEN)", 100)
    assert sent(stripe)["custom_text"]["submit"]["message"] == "Includes VAT (20%): $1.50"
    assert (list(Order.objects.values_list("status", "total")), differences()) == ([("paid", 900)] * 2, [])


def test_a_key_that_may_not_write_coupons_gets_one_line_with_the_rest_in_words(stripe):
    stripe.forbidden = {"POST /v1/coupons"}
    DiscountCode.objects.create(code="TEN", percent=10)
    stripe.take(buy(make_buyer()), discount_code="TEN")
    [item] = sent(stripe)["line_items"]
    assert "Discount (TEN): -$1.00" in item["price_data"]["product_data"]["description"]
    assert Order.objects.values_list("status", "total").get() == ("paid", 900)


def test_a_code_that_leaves_less_than_the_minimum_is_refused_and_not_used(stripe):
    DiscountCode.objects.create(code="MOST", amount=951)
    with pytest.raises(TotalRefused, match=r"would be \$0.49, and the least that can be paid is \$0.50"):
        stripe.start(buy(make_buyer()), discount_code="MOST")
    assert (Order.objects.get().total, CodeUse.objects.count(), stripe.exchanges) == (1000, 0, [])


def test_a_minimum_that_only_stripe_knows_is_not_called_an_outage(stripe):
    stripe.account.minimums["usd"] = 1001
    with pytest.raises(TotalRefused, match="too small"):
        stripe.start(buy(make_buyer()))


@pytest.mark.parametrize("currency", ["UGX", "LYD", "IQD"])
def test_a_currency_whose_unit_is_not_known_is_refused(stripe, settings, currency):
    settings.CURRENCY = currency
    with pytest.raises(ImproperlyConfigured, match=f"CURRENCY cannot be {currency}"):
        get_gateway()


def test_an_email_that_stripe_refuses_is_left_out(stripe):
    stripe.take(buy(verify_email(User.objects.create_user("buyer@localhost"))))
    assert (Order.objects.get().status, "customer_email" in sent(stripe)) == ("paid", False)


def test_a_request_that_can_no_longer_be_repeated_costs_the_buyer_one_try(stripe, settings):
    stripe.start(order := buy(make_buyer()))
    Payment.objects.update(reference="", url="")
    settings.SITE_URL = "https://new.example.com"
    with pytest.raises(CannotPayNow):
        stripe.start(order)
    stripe.take(order)
    assert (Order.objects.get().status, differences()) == ("paid", [])


def test_a_late_payer_is_not_told_to_order_again_until_the_gateway_has_been_asked(stripe, client, monkeypatch):
    monkeypatch.setattr(calls, "PAUSES", ())
    stripe.start(order := buy(make_buyer()))
    lapse(order), order.refresh_from_db(), client.force_login(order.customer)
    stripe.faults = [503]
    assert "No payment has reached us" not in client.get(f"{order.get_absolute_url()}back/", follow=True).text
    assert payment_is_in_doubt(order)
    close_ended_payments(), stripe.tell()
    assert "No payment has reached us" in client.get(order.get_absolute_url()).text
    stripe.faults = [503]
    assert (ask_about_payment(order), payment_is_in_doubt(order)) == (False, True)
    reconciling.reconcile_unpaid()
    assert not payment_is_in_doubt(order)


def reads_of_a_sweep(stripe):
    stripe.exchanges.clear()
    reconciling.reconcile_unpaid()
    return len(stripe.exchanges)


def test_a_sweep_costs_what_the_open_payments_do(stripe, monkeypatch):
    monkeypatch.setattr(gateway, "PAGE_SIZE", 5)
    monkeypatch.setattr(reconciling, "LISTED_IN_A_CALL", 5)
    old, long_ago = stripe.start(buy(make_buyer())), timezone.now() - timedelta(hours=20)
    Payment.objects.update(created_at=long_ago)
    stripe.account.sessions[old.reference]["created"] -= 20 * 3600
    for _ in range(14):
        stripe.take(buy(make_buyer()))
    assert reads_of_a_sweep(stripe) == 1

    stripe.exchanges.clear(), reconciling.reconcile(since=long_ago)
    assert len(stripe.exchanges) == 3, "the control: a list grows with all that was paid"

    unpaid = [old, *(stripe.start(buy(make_buyer())) for _ in range(10))]
    for payment in unpaid:
        stripe.pay(payment.url)
    assert (reads_of_a_sweep(stripe), Order.objects.held().count()) == (5, 0)


def test_a_page_that_lies_open_for_a_day_is_asked_about_ever_more_seldom():
    start = timezone.now()
    payment, asks = Payment(reference="cs_1", changed_at=start), 0
    for seconds in range(0, 23 * 3600, 20):
        if reconciling._is_due(payment, now := start + timedelta(seconds=seconds)):
            payment.asked_at, asks = now, asks + 1
    assert 30 < asks < 90


def test_a_sweep_remembers_that_it_asked_until_the_buyer_is_back(stripe):
    stripe.start(order := buy(make_buyer()))
    Payment.objects.update(changed_at=timezone.now() - timedelta(hours=1))
    assert [reads_of_a_sweep(stripe) for _ in range(2)] == [1, 0]
    stripe.start(order)
    assert reads_of_a_sweep(stripe) == 1
