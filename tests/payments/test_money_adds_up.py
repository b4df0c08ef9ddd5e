"""Seeded orders, priced at random and refunded in random pieces, against what Stripe's stand-in holds."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest
from django.db.models import Sum

from shop.inventory.models import Stock
from shop.orders.models import Order
from shop.payments import books
from shop.payments.refunding import MoreThanIsLeft, left_to_refund, refund_order, units_left
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.sales.models import Offer
from tests.support.selling import buy, differences, make_buyer, make_sale

ORDERS, STEPS = 4, 5


def price_an_order(stripe, dice, number):
    sale = make_sale(f"sale-{number}", stock={f"{number}{sku}": 5 for sku in "ABC"}, limit=5)
    for offer in sale.offers.all():
        Offer.objects.filter(id=offer.id).update(price=dice.randint(300, 99_999))
    ShippingRate.objects.create(name="All", fee=dice.choice([0, 1, 799]), sale=sale)
    for name in dice.sample(["VAT", "GST"], dice.randint(1, 2)):
        percent = Decimal(dice.randint(1, 25_000)) / 1000
        TaxRate.objects.create(name=name, country="VN", percent=percent, included=dice.random() < 0.5, sale=sale)
    off = dice.choice([{"percent": dice.randint(1, 60)}, {"amount": dice.randint(1, 200)}, {"free_shipping": True}])
    DiscountCode.objects.create(code="OFF", sale=sale, **off)
    wanted = {f"{number}{sku}": dice.randint(1, 5) for sku in dice.sample("ABC", dice.randint(1, 3))}
    return stripe.take(buy(make_buyer(), wanted, sale=sale.slug), discount_code="OFF")


def take_a_step(stripe, dice, payment):
    """Returns the units that it restocked."""
    order, intent = Order.objects.get(id=payment.order_id), stripe.account.sessions[payment.reference]["payment_intent"]
    some = dice.randint(1, max(left_to_refund(order) // 3, 1))
    standing = [name for name, each in refunds_at(stripe, intent).items() if each["status"] == "succeeded"]
    lines = {line_id: dice.randint(0, left // 2) for line_id, left in units_left(order).items()}
    match dice.choice(["amount", "lines", "lines", "dashboard", "failure"]):
        case "lines" if any(lines.values()):
            refund_order(order_id=order.id, lines=lines, restock=(restock := dice.random() < 0.5))
            return sum(lines.values()) * restock
        case "dashboard" if left_to_refund(order):
            stripe.refund_in_dashboard(payment.reference, amount=some)
        case "failure" if standing:
            stripe.account.fail_refund(dice.choice(standing))
        case _:
            with suppress(MoreThanIsLeft):
                refund_order(order_id=order.id, amount=some)
    return 0


def refunds_at(stripe, intent):
    return {name: each for name, each in stripe.account.refunds.items() if each["payment_intent"] == intent}


def check_orders(stripe, dice):
    unsold = 0
    for number in range(ORDERS):
        payment = price_an_order(stripe, dice, number)
        order = Order.objects.get(id=payment.order_id)
        charge = stripe.account.charges[stripe.account.sessions[payment.reference]["payment_intent"]]
        goods, added = sum(x.total for x in order.lines.all()), sum(x.amount for x in order.sum_lines if not x.included)
        assert goods + added == order.total == charge["amount"] == sum(x[1] for x in payment.lines if not x[2])

        unsold += 15 - sum(line.quantity for line in order.lines.all())
        for _ in range(STEPS):
            unsold += take_a_step(stripe, dice, payment)
            stripe.tell()
            stripe.deliver((old := dice.choice(stripe.account.events)) | {"id": f"{old['id']}_{dice.random()}"})
            stripe.tell(), order.refresh_from_db()
            assert order.refunded == charge["amount_refunded"]
        assert differences() == []

        refund_order(order_id=order.id), stripe.tell()
        made = order.refunds.filter(state="made").aggregate(Sum("amount"), Sum("tax"), Sum("discount"))
        assert (*made.values(), charge["amount_refunded"]) == (order.total, order.tax, order.discount, order.total)
    assert (Stock.objects.aggregate(units=Sum("available"))["units"], differences()) == (unsold, [])


@pytest.mark.parametrize("currency", ["JPY", "USD", "KWD"])
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 6))])
def test_lines_adjustments_charges_and_refunds_add_up(stripe_till, settings, currency, seed):
    settings.CURRENCY = currency
    check_orders(stripe_till, random.Random(f"{currency}{seed}"))


def test_control_books_that_miss_the_dashboards_refunds_are_caught(stripe_till, monkeypatch):
    monkeypatch.setattr(books, "_unknown_refunds", lambda payment, charge: 0)
    with pytest.raises(AssertionError):
        check_orders(stripe_till, random.Random("USD1"))
