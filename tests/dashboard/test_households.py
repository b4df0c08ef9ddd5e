from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from shop.entries.models import Entry
from shop.orders.models import Address, Order
from tests.pricing.buyers import TEXAS, Buyer
from tests.pricing.conftest import till  # noqa: F401
from tests.support.api import Shopper
from tests.support.forms import form_of
from tests.support.people import mail_to
from tests.support.selling import buy, differences, make_buyer, make_sale, stock_of

from .staff import ORDERS, signed_in_as

pytestmark = pytest.mark.django_db(transaction=True)


def page_of(sale):
    return reverse("admin:shared_addresses", args=[sale.pk])


def statuses(*orders):
    return [Order.objects.get(pk=order.pk).status for order in orders]


def held_at(line1):
    order = buy(make_buyer())
    Address.objects.create(order=order, **TEXAS | {"line1": line1})
    return order


def test_orders_at_one_door_are_cancelled_and_refunded_together(till):  # noqa: F811
    sale, clerk = make_sale(stock=5), signed_in_as("Refunds")
    paid = Buyer().pay(till, TEXAS | {"line1": "12 Congress Avenue"}).order
    held, neighbour = held_at("12 congress ave."), held_at("14 Congress Avenue")
    page = clerk.get(page_of(sale))
    assert [order.number in page.text for order in (paid, held, neighbour)] == [True, True, False]

    asked = clerk.post(page_of(sale), {"hold": held.pk, "_selected_action": paid.pk})
    assert statuses(paid, held) == ["paid", "held"]
    for _ in range(2):  # A double tap.
        clerk.post(page_of(sale), form_of(asked) | {"confirmed": "yes", "restock": "on"})
    assert statuses(paid, held, neighbour) == ["refunded", "cancelled", "held"]
    assert (stock_of(), paid.refunds.count()) == ((4, 1, 0), 1)
    assert "0 addresses are shared" in clerk.get(page_of(sale)).text


def test_a_hold_that_is_paid_while_staff_confirm_is_not_refunded(till):  # noqa: F811
    sale, clerk, buyer = make_sale(stock=5), signed_in_as("Refunds"), Buyer()
    asked = clerk.post(page_of(sale), {"hold": buyer.order.pk})
    buyer.pay(till)
    answer = clerk.post(page_of(sale), form_of(asked) | {"confirmed": "yes"}, follow=True)
    assert (statuses(buyer.order), "cannot be cancelled" in answer.text, differences()) == (["paid"], True, [])


def test_entries_go_by_their_customers_latest_parcel():
    make_sale(stock=5)
    raffle, shoppers = make_sale("raffle", stock={"R": 1}, draws_at=timezone.now() + timedelta(hours=1)), []
    for line1 in ("5 First St", "5 1st Street", "6 First St"):
        shoppers.append(shopper := Shopper())
        Address.objects.create(order=buy(shopper.user), **TEXAS | {"line1": line1})
        shopper.post("/api/v1/sales/raffle/entries", {"sku": "R"}, content_type="application/json")
    manager, entries = signed_in_as("Sale manager"), list(Entry.objects.order_by("pk").values_list("pk", flat=True))
    assert [shopper.user.email in manager.get(page_of(raffle)).text for shopper in shoppers] == [True, True, False]

    manager.post(page_of(raffle), {"entry": entries[:2], "confirmed": "yes"})
    assert list(Entry.objects.unsettled().values_list("pk", flat=True)) == entries[2:]


def test_each_step_needs_its_role():
    sale = make_sale(stock=5)
    order = held_at("1 Main St")
    for role, field in [("Viewer", "hold"), ("Fulfilment", "hold"), ("Sale manager", "_selected_action")]:
        assert signed_in_as(role).post(page_of(sale), {field: order.pk, "confirmed": "yes"}).status_code == 403
    assert signed_in_as("Refunds").post(page_of(sale), {"hold": "nonsense"}).status_code == 400
    assert statuses(order) == ["held"]


def test_staff_cancel_a_hold_on_its_page_and_the_buyer_is_told():
    make_sale(stock=1)
    order, manager = buy(make_buyer()), signed_in_as("Sale manager")
    for _ in range(2):
        page = manager.post(f"{ORDERS}{order.pk}/change/", {"CHANGE_FORM-action": "cancel"}, follow=True).text
        assert ("cannot be cancelled" in page, manager.user.email in page) == (False, True)
    assert (statuses(order), stock_of()) == (["cancelled"], (1, 0, 0))
    assert "The shop has cancelled" in mail_to(order.customer.email)[-1].body
