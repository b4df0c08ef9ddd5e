from functools import partial

import pytest
from django.db.models import Q

from shop.accounts.erasing import erase_customer
from shop.dashboard.admin import order_actions
from shop.dashboard.admin.orders import OrderAdmin
from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.models import OutboxMessage
from shop.orders import steps
from shop.orders.models import Address, Order
from shop.orders.tracking import Tracking, tracking_link
from shop.payments.refunding import refund_order
from shop.pricing.correcting import correct_address
from shop.warehouse import handing_over
from shop.warehouse.models import Batch, Parcel
from tests.dashboard.staff import ORDERS, write_order
from tests.support.forms import form_of
from tests.support.paying import ADDRESS
from tests.support.racing import outcomes, race

from .orders import WAREHOUSE, bought, fresh, page_of, paid_order, rows_of, uncommitted
from .test_tracking_files import upload

UPS = {"carrier": "UPS", "tracking_number": "1Z999"}


def ship(client, order, form=None, **fields):
    form = form or form_of(client.get(page_of(order)))
    return client.post(page_of(order), form | fields, follow=True)


@pytest.mark.parametrize(
    ("carrier", "number", "link"),
    [
        ("ups ground", "1Z 999", "https://www.ups.com/track?tracknum=1Z999"),
        ("Fed-Ex", "12&x=<", "https://www.fedex.com/fedextrack/?trknbr=12%26x%3D%3C"),
        ("U.S. Postal Service", "94", "https://tools.usps.com/go/TrackConfirmAction?tLabels=94"),
        ("Upstate Couriers", "1", ""),
        ("UPS", "", ""),
    ],
)
def test_a_known_carrier_has_a_link_however_it_is_written(carrier, number, link):
    assert tracking_link(carrier, number) == link


def test_the_buyer_is_mailed_the_link_once_and_again_when_it_is_corrected(sale, packer, mailoutbox, client):
    order = paid_order(sale)
    form = form_of(packer.get(page_of(order)))
    assert "is fulfilled" in ship(packer, order, form, **UPS).text
    assert "cannot be" not in ship(packer, order, form, **UPS).text  # A double tap.
    assert "cannot be fulfilled" in ship(packer, order, form, tracking_number="2").text  # Another tab.
    deliver_due()
    [mail] = mailoutbox
    client.force_login(order.customer)
    for text in (mail.body, mail.alternatives[0].content, client.get(order.get_absolute_url()).text):
        assert "https://www.ups.com/track?tracknum=1Z999" in text

    form = form_of(packer.get(page_of(order)))
    ship(packer, order, form, tracking_number="1Z000")
    assert "changed meanwhile" in ship(packer, order, form, tracking_number="1Z111").text
    deliver_due()
    assert ["tracknum=1Z000" in each.body for each in mailoutbox] == [False, True]


@pytest.mark.parametrize("bad", [{"tracking_url": "javascript:alert(1)"}, {"carrier": "a\nb"}, {"carrier": "x" * 101}])
def test_bad_tracking_is_refused_and_what_was_typed_is_kept(sale, packer, bad):
    order = paid_order(sale)
    assert form_of(ship(packer, order, **UPS | bad))["tracking_number"] == "1Z999"
    assert fresh(order).status == "paid"


def test_mail_has_the_named_lines_of_the_sum(sale, mailoutbox):
    lines = [("VAT", 150, "tax", True), ("Shipping", 500, "shipping", False), ("Discount", -100, "discount", False)]
    stored = [dict(zip(["name", "amount", "kind", "included"], line, strict=True)) for line in lines]
    steps.fulfil_order(order_id=paid_order(sale, stored_adjustments=stored, total=1400, is_test=True).id)
    deliver_due()
    assert "Kettle: $10.00\nShipping: $5.00\nDiscount: -$1.00\nTotal: $14.00\nIncludes VAT: $1.50" in mailoutbox[0].body
    assert "test card" in mailoutbox[0].body


def test_of_colleagues_who_ship_at_once_one_wins(sale):
    order = paid_order(sale)
    tries = [partial(steps.fulfil_order, order_id=order.id, tracking=Tracking("UPS", str(n))) for n in range(4)]
    assert (outcomes(race(tries)), OutboxMessage.objects.count()) == ({"ok": 1, "wrong_state": 3}, 1)


@pytest.mark.parametrize("rival", [{"dispute": "open"}, {"status": "refunded"}, {"status": "fulfilled"}])
@pytest.mark.parametrize("control", [False, True])
def test_an_order_that_is_disputed_refunded_or_shipped_just_then_is_not_shipped(sale, monkeypatch, rival, control):
    if control:
        monkeypatch.setattr(steps, "TO_SHIP", Q())
    order = paid_order(sale)
    with uncommitted(order, partial(steps.fulfil_order, order_id=order.id), **rival):
        pass
    assert (fresh(order).shipped_at is not None, OutboxMessage.objects.exists()) == (control, control)


@pytest.mark.parametrize(("dispute", "ships"), [("open", False), ("lost", False), ("won", True)])
def test_a_disputed_order_is_neither_sent_to_the_warehouse_nor_shipped(sale, packer, dispute, ships):
    order = paid_order(sale, dispute=dispute)
    for action in ("send", "fulfil"):
        packer.post(ORDERS, {"action": action, "_selected_action": order.id})
    assert (Batch.objects.exists(), fresh(order).status == "fulfilled") == (ships, ships)


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize("action", ["fulfil", "send", "export", "refund"])
def test_select_all_means_the_orders_that_were_listed(sale, admin_client, monkeypatch, action, control):
    monkeypatch.setattr(OrderAdmin, "list_per_page", 2)
    if control:
        monkeypatch.setattr("shop.dashboard.admin.orders.all_that_was_listed", lambda request, orders: orders)
    late, listed = paid_order(sale, status="held"), [paid_order(sale) for _ in range(3)]
    page = admin_client.get(path := f"{ORDERS}?status__exact=paid")
    assert "Select all 3" in page.text
    Order.objects.filter(id=late.id).update(status="paid")  # Its time is from before the list, its commit after.

    chosen = {"action": action, "select_across": "1", "index": "0", "_selected_action": listed[0].id}
    response = admin_client.post(path, form_of(page) | chosen)
    touched = {
        "fulfil": lambda: Order.objects.filter(status="fulfilled"),
        "send": lambda: Batch.objects.get().orders,
        "export": lambda: rows_of(response),
        "refund": lambda: response.context["refunds"],
    }
    assert len(touched[action]()) == (4 if control else 3)


def test_a_list_too_long_for_its_ids_goes_by_when_it_was_shown(sale, packer, monkeypatch):
    monkeypatch.setattr("shop.dashboard.admin.order_seen.MOST_AT_ONCE", 1)
    listed = [paid_order(sale) for _ in range(2)]
    form = form_of(packer.get(ORDERS)) | {"select_across": "1", "_selected_action": listed[0].id}
    paid_order(sale)
    assert "Choose at most" in packer.post(ORDERS, form | {"action": "fulfil"}, follow=True).text
    packer.post(ORDERS, form | {"action": "send"})
    assert set(Batch.objects.get().orders) == set(listed)


@pytest.mark.parametrize("control", [False, True])
def test_a_ticked_hold_that_is_paid_meanwhile_is_not_shipped(sale, packer, monkeypatch, control):
    if control:
        monkeypatch.setattr(order_actions, "seen_at", lambda request: None)
    order, form = write_order(sale), form_of(packer.get(ORDERS))
    Order.objects.filter(id=order.id).update(status="paid", paid_at=paid_order(sale).paid_at)
    packer.post(ORDERS, form | {"action": "fulfil", "_selected_action": order.id})
    assert fresh(order).status == ("fulfilled" if control else "paid")


def test_a_batch_has_what_is_left_to_pack_and_survives_a_double_tap(till, sale, packer):
    order, refunded = bought(till, {"A": 3, "B": 1}), bought(till)
    for _ in range(2):
        page = packer.post(WAREHOUSE, {"send": "yes"}, follow=True)
    refund_order(order_id=refunded.id)
    refund_order(order_id=order.id, lines={line.id: 1 for line in order.lines.all()})

    link = f"{WAREHOUSE}batches/{Batch.objects.get().pk}/?as=lines.csv"
    assert link in page.text
    assert [(row["Id"], row["SKU"], row["Units"]) for row in rows_of(packer.get(link))] == [(str(order.id), "A", "2")]
    assert len(packer.get(ORDERS, {"batch": Batch.objects.get().pk}).context["cl"].result_list) == 2


@pytest.mark.parametrize("control", [False, True])
def test_no_order_is_in_two_colleagues_batches(sale, packer, monkeypatch, control):
    if control:
        monkeypatch.setattr("django.db.models.QuerySet.select_for_update", lambda orders, **options: orders)
    order = paid_order(sale)
    send = partial(handing_over.send_batch, Order.objects.all(), by=packer.user)
    with uncommitted(order, send, sent_to_warehouse_at=order.paid_at) as result:
        pass
    assert (result != [None]) == control


@pytest.mark.parametrize("control", [False, True])
def test_an_address_is_not_corrected_as_it_goes_to_the_warehouse(sale, monkeypatch, control):
    if control:
        monkeypatch.setattr("shop.pricing.correcting.lock_order", lambda order_id: Order.objects.get(id=order_id))
    order = paid_order(sale)
    correct = partial(correct_address, order_id=order.id, address=Address(**ADDRESS | {"line1": "Elsewhere"}))
    with uncommitted(order, correct, sent_to_warehouse_at=order.paid_at):
        pass
    assert (Address.objects.get().line1 == "Elsewhere") == control


def test_staff_correct_an_address_until_it_is_with_the_warehouse_and_after_taking_it_back(till, sale, packer):
    order = bought(till)
    path = f"{ORDERS}{order.id}/address/"
    form = form_of(packer.get(path)) | {"region": "Hà Nội"}

    def correct(street):
        page = packer.post(path, form | {"line1": street}, follow=True)
        return page.text, Address.objects.get().line1

    packer.post(page_of(order), {"CHANGE_FORM-action": "hand_over"})
    text, street = correct("2 Low Street")
    assert ("with the warehouse" in text, street) == (True, ADDRESS["line1"])
    packer.post(page_of(order), {"CHANGE_FORM-action": "take_back"})
    text, street = correct("2 Low Street")
    assert ("Address corrected" in text, street) == (True, "2 Low Street")
    text, street = correct("From an old tab")
    assert ("While you typed" in text, street) == (True, "2 Low Street")


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize("action", ["fulfil", "hand_over"])
def test_a_page_with_an_old_address_neither_packs_nor_ships(sale, packer, action, control):
    order = paid_order(sale)
    form = form_of(packer.get(page_of(order))) | {"CHANGE_FORM-action": action} | ({"parcel": ""} if control else {})
    Address.objects.update(line1="Elsewhere")
    assert ("have changed since" in ship(packer, order, form).text) != control
    assert fresh(order).can_change_address != control


def test_erasing_a_buyer_takes_their_tracking_numbers_for_good(sale, packer):
    order = paid_order(sale)
    file = f"order,carrier,tracking\n{order.id},UPS,1Z999"
    packer.post(upload(packer, file).request["PATH_INFO"])
    assert fresh(order).tracking_number == "1Z999"
    erase_customer(order.customer_id)
    assert (fresh(order).tracking_number, fresh(order).tracking_url, Parcel.objects.count()) == ("", "", 0)

    packer.post(upload(packer, file).request["PATH_INFO"])
    packer.post(page_of(order), {"CHANGE_FORM-action": "fulfil", "tracking_seen": "", "tracking_number": "1Z999"})
    assert (fresh(order).tracking_number, Parcel.objects.get().tracking_number) == ("", "")
