import pytest

from shop.dashboard.admin import order_refunds
from shop.infra.outbox.delivery import deliver_due
from shop.payments.refunding import refund_order
from tests.dashboard.staff import ORDERS, signed_in_as, write_order
from tests.support.forms import form_of
from tests.support.racing import race
from tests.support.selling import differences, stock_of

from .orders import bought, fresh, page_of


@pytest.fixture
def order(till, sale):
    return bought(till, {"A": 3, "B": 1})  # 45.00 with shipping.


@pytest.fixture
def clerk(transactional_db):
    return signed_in_as("Refunds")


def path_of(order):
    return f"{ORDERS}{order.id}/refund/"


def review(clerk, order, units=None, **fields):
    fields |= {f"line_{order.lines.get(sku='A').id}": units} if units else {}
    return clerk.post(path_of(order), form_of(clerk.get(path_of(order))) | fields)


def confirm(clerk, order, page):
    return clerk.post(path_of(order), form_of(page) | {"confirmed": "yes"}, follow=True)


@pytest.mark.parametrize(
    ("fields", "amount", "available"),
    [
        ({"amount": "7.25"}, 725, 17),
        ({"units": 2}, 2000, 17),
        ({"units": 2, "restock": "on", "shipping": "on"}, 2500, 19),
        ({"units": 1, "restock": "on", "amount": "8"}, 800, 18),
    ],
)
def test_what_is_reviewed_is_what_is_refunded(till, order, clerk, fields, amount, available):
    page = review(clerk, order, **fields)
    assert (f"Refund ${amount / 100:.2f}" in page.text, order.refunds.count()) == (True, 0)
    assert clerk.user.email in confirm(clerk, order, page).text
    deliver_due()
    assert (fresh(order).refunded, till.kept(order), stock_of()[0]) == (amount, 4500 - amount, available)
    assert differences() == []


def test_a_bad_request_is_named_beside_what_was_typed(order, clerk):
    refund_order(order_id=order.id, lines={order.lines.get(sku="A").id: 2})
    for fields, cause in [
        ({}, "Choose units"),
        ({"amount": "25.01"}, "Only $25.00 is left"),
        ({"amount": "1.001"}, "decimal places"),
        ({"amount": "-1"}, "greater than"),
        ({"amount": "1", "restock": "on"}, "Choose the units"),
        ({"units": 2}, "Only 1 of"),
    ]:
        page = review(clerk, order, **fields)
        assert (cause in page.text, form_of(page)["amount"]) == (True, fields.get("amount", "")), fields


@pytest.mark.parametrize("control", [False, True])
def test_a_double_tap_and_a_stale_tab_refund_nothing_more(order, clerk, monkeypatch, control):
    if control:
        monkeypatch.setattr(order_refunds, "refund_order", lambda key, left_seen, **rest: refund_order(**rest))
    page, other_tab = review(clerk, order, amount="10"), review(clerk, order, amount="10")
    taps = race([lambda: confirm(signed_in_as("Refunds"), order, page).text] * 2)
    assert ["is being refunded" in text for text in taps] == [True, True]
    assert ("has changed since" in confirm(clerk, order, other_tab).text) != control
    assert order.refunds.count() == (3 if control else 1)


def test_the_confirmation_counts_only_what_it_will_refund(till, sale, order, clerk):
    done, disputed, held = bought(till), write_order(sale, status="paid", dispute="open"), write_order(sale)
    refund_order(order_id=done.id), refund_order(order_id=order.id, amount=500)
    page = clerk.post(
        ORDERS, {"action": "refund", "_selected_action": [each.id for each in (order, done, disputed, held)]}
    )
    assert "<b>$40.00</b> will be refunded: all that is left of 1 order," in page.text
    assert ("Left out: 3" in page.text, form_of(page)["_selected_action"]) == (True, str(order.id))

    refund_order(order_id=order.id, amount=100)
    assert "has changed since" in clerk.post(ORDERS, form_of(page) | {"confirmed": "yes"}, follow=True).text
    form = form_of(clerk.post(page_of(order), {"CHANGE_FORM-action": "refund"})) | {"confirmed": "yes"}
    for _ in range(2):
        assert "Refunded: 1 of 1" in clerk.post(page_of(order), form, follow=True).text
    assert [refund.amount for refund in order.refunds.all()] == [500, 100, 3900]
