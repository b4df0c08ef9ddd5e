"""Whatever the prices, rates, code and refunds, every unit is accounted for."""

from decimal import Decimal
from fractions import Fraction
from math import floor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shop.catalog.money import to_decimal
from shop.orders.models import Address, Order, OrderLine
from shop.orders.sums import DELIVERY, Adjustment, Kind
from shop.orders.worth import Worth, worth_of_amount, worth_of_lines, worth_of_rest
from shop.pricing.bills import Bill, draw_up_bill
from shop.pricing.models import DiscountCode, TaxRate
from shop.pricing.totals import previewed

AMOUNTS = st.one_of(st.integers(0, 12), st.integers(0, 10**4), st.integers(0, 10**12))
LINES = st.lists(st.tuples(AMOUNTS, st.integers(1, 7)), min_size=1, max_size=4)
TAXES = st.lists(st.tuples(st.decimals(0, 100, places=4), st.booleans(), st.booleans()), max_size=3)
CODES = st.none() | st.builds(
    DiscountCode,
    code=st.just("CODE"),
    percent=st.none() | st.decimals(0, 100, places=2),
    amount=AMOUNTS,
    free_shipping=st.booleans(),
)


def priced(currency, prices, shipping, taxes, code):
    TaxRate.objects.all().delete()
    TaxRate.objects.bulk_create(
        TaxRate(name=f"T{number}", country="GB", percent=percent, included=included, on_shipping=on_shipping)
        for number, (percent, included, on_shipping) in enumerate(taxes)
    )
    lines = [OrderLine(id=number, price=price, quantity=count) for number, (price, count) in enumerate(prices, 1)]
    order = Order(sale_id=1, currency=currency, shipping_fee=shipping)
    return previewed(draw_up_bill(order, lines, Address(country="GB"), code)), lines


def nearest(fraction):
    return floor(fraction + Fraction(1, 2))


@pytest.fixture(params=["JPY", "USD", "KWD"])
def currency(request, db, settings):
    settings.CURRENCY = request.param
    return request.param


examples = settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@examples
@given(prices=LINES, shipping=AMOUNTS, taxes=TAXES, code=CODES)
def test_lines_and_adjustments_add_up_to_the_total(currency, prices, shipping, taxes, code):
    order, lines = priced(currency, prices, shipping, taxes, code)
    shown = [line.total for line in lines] + [row.amount for row in order.sum_lines if not row.included]
    assert sum(to_decimal(amount, currency) for amount in shown) == to_decimal(order.total, currency)
    assert all(sum(each.shares.values()) == each.amount for each in order.adjustments)
    added = sum(row.amount for row in order.sum_lines if row.kind == Kind.TAX and not row.included)
    assert order.total == sum(line.total for line in lines) + shipping - order.discount + added
    assert 0 <= order.tax <= order.total


@examples
@given(prices=LINES, shipping=AMOUNTS, percent=st.decimals(0, 100, places=4), included=st.booleans(), code=CODES)
def test_tax_is_the_nearest_unit_over_all_the_lines(currency, prices, shipping, percent, included, code):
    order, lines = priced(currency, prices, shipping, [(percent, included, True)], code)
    taxed, rate = sum(line.total for line in lines) + shipping - order.discount, Fraction(percent) / 100
    assert order.tax == nearest(taxed * rate / (1 + rate * included))


@examples
@given(prices=LINES, shipping=AMOUNTS, taxes=TAXES, code=CODES, data=st.data())
def test_part_refunds_add_up_to_the_whole(currency, prices, shipping, taxes, code, data):
    order, lines = priced(currency, prices, shipping, taxes, code)
    pieces = [{line.id: 1} for line in lines for _ in range(line.quantity)] + [{}]  # The last is shipping.
    gone, by_amount = Worth(), data.draw(st.booleans())
    for units in data.draw(st.permutations(pieces)):
        if by_amount:
            gone += worth_of_amount(order, data.draw(st.integers(0, (order.total - gone.amount) // 2)), before=gone)
        worth = worth_of_lines(order, lines, units, shipping=not units, before=gone)
        assert 0 <= worth.tax <= worth.amount
        assert worth.discount >= 0
        gone += worth
    assert (gone.amount, gone.discount, gone.tax) == (order.total, order.discount, order.tax)
    assert worth_of_rest(order, lines, before=gone) == Worth()


@examples
@given(prices=LINES, shipping=AMOUNTS, taxes=TAXES, data=st.data())
def test_after_refunds_by_amount_the_tax_is_in_proportion(currency, prices, shipping, taxes, data):
    order, gone = priced(currency, prices, shipping, taxes, None)[0], Worth()
    for _ in range(5):
        gone += worth_of_amount(order, data.draw(st.integers(0, order.total - gone.amount)), before=gone)
        assert gone.tax == nearest(Fraction(order.tax * gone.amount, order.total or 1))


def test_a_line_is_refunded_at_what_was_paid_for_it(db):
    code = DiscountCode(code="TEN", percent=Decimal(10))
    order, lines = priced("USD", [(1000, 3), (2000, 1)], 500, [(Decimal(20), False, True)], code)
    assert worth_of_lines(order, lines, {1: 1}, before=Worth()) == Worth(1080, 100, 180, {1: 1})
    assert worth_of_lines(order, lines, {}, shipping=True, before=Worth()) == Worth(600, 0, 100, shipping=True)
    for units in ({1: 4}, {1: -1}, {3: 1}):
        with pytest.raises(ValueError, match="units left"):
            worth_of_lines(order, lines, units, before=Worth())


def bill_of(*adjustments):
    bill = Bill(Order(), [OrderLine(id=1, price=1000, quantity=1)], Address())
    for each in (Adjustment("Shipping", 500, Kind.SHIPPING), *adjustments):
        bill.add(each)
    return bill


def test_a_rules_discount_stops_at_nothing_to_pay():
    bill = bill_of(Adjustment("Gift", -9999))
    assert (bill.total, bill.adjustments[-1].amount, bill.adjustments[-1].kind) == (0, -1500, Kind.DISCOUNT)


@pytest.mark.parametrize(
    "mistake",
    [
        Adjustment("Wrap", 2.5),
        Adjustment("Wrap", 5, Kind.DISCOUNT),
        Adjustment("Wrap", -5, Kind.TAX),
        Adjustment("Wrap", 5, included=True),
        Adjustment("Wrap", 5, shares={"1": 4}),
        Adjustment("Wrap", 5, shares={"2": 5}),
        Adjustment("Wrap", -501, shares={DELIVERY: -501}),
    ],
)
def test_a_rules_mistake_is_named(mistake):
    with pytest.raises(ValueError, match="Wrap"):
        bill_of(mistake)
