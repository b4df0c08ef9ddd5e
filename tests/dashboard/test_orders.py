import csv
import io
import re
import uuid
import zipfile
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.db import connection
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from shop.dashboard import workbooks
from shop.dashboard.admin import order_export
from shop.dashboard.admin.order_list import search
from shop.dashboard.admin.orders import OrderAdmin
from shop.orders.models import ADDRESS_FIELDS, Address, Order
from tests.support.selling import make_sale

from .staff import ORDERS, signed_in_as, write_order

pytestmark = pytest.mark.django_db

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def viewer():
    return signed_in_as("Viewer")


def listed(client, **query):
    return list(client.get(ORDERS, query).context["cl"].result_list)


def rows_of(response):
    content = b"".join(response.streaming_content)
    assert content.count("\ufeff".encode()) == 1
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_an_order_is_found_by_number_id_email_or_name(viewer):
    sale = make_sale(stock=1)
    order = write_order(sale, id=uuid.UUID("abcdef12" + "3" * 24), email="lan@example.com", name="Trần Lan O'Neil")
    write_order(sale, id=uuid.UUID("abcdef13" + "0" * 24), email="minh@example.com", name="Trần Minh")
    for text in ["ABCDEF12", "#abcdef12", "Order ABCDEF12", order.id, " LAN@example.com ", "lan trần", "o'neil"]:
        assert listed(viewer, q=text) == [order], text
    for text in ["%", "_", "'", "\\", "a & | !(", ":*", "z" * 5000, "abcdef14"]:
        assert listed(viewer, q=text) == [], text
    assert listed(viewer, q="lan@", status__exact="paid") == []


NAMES = {
    "Nguyễn Đức": ["nguyen", "NGUYỄN", "Nguye\u0302\u0303n", "duc nguy"],
    "İpek Y\u0131ld\u0131z": ["İpek", "ipek", "IPEK YILDIZ", "yildiz"],
    "Sean O'Neill": ["O\u2019Neill", "o'neill", "oneill", "o neill", "neill", "O\u00b4Neill"],
    "Dara D\u2019Arcy-Smith": ["d'arcy", "darcy", "smith", "arcy\u2013smith"],
    "Jürgen Groß": ["jurgen gross", "Juergen", "GROSS"],
    "Soeren Mueller": ["Søren", "Müller"],
    "Łukasz Æsir": ["lukasz aesir", "\uff2c\uff35\uff2b"],
    "Ёлкин Γιώργος": ["елкин", "ΓΙΩΡΓΟΣ"],
    "山田\u3000太郎": ["山田", "太郎"],
    "\u3300" * 200: ["\u3300" * 200],
}


def test_a_name_is_found_however_it_is_typed(viewer):
    sale = make_sale(stock=1)
    orders = {name: write_order(sale, name=name, email=f"{number}@example.com") for number, name in enumerate(NAMES)}
    for name, texts in NAMES.items():
        for text in texts:
            assert listed(viewer, q=text) == [orders[name]], text


def test_every_kind_of_search_has_an_index():
    write_order(make_sale(stock=1), tracking_number="1Z999")
    assert search(Order.objects.all(), " 1z999").count() == 1
    connection.cursor().execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
    plan = search(Order.objects.all(), "nguyen").explain()
    assert ("addresses_by_plain_name" in plan, "orders_by_tracking_number" in plan) == (True, True)


def test_a_lapsed_hold_is_listed_and_exported_as_expired_before_any_job_has_ended_it(viewer):
    sale = make_sale(stock=1)
    held, ended = write_order(sale), write_order(sale, status="expired")
    lapsed, paid = (write_order(sale, status=status, expires_at=NOON) for status in ("held", "paid"))
    for status, orders in {"held": [held], "expired": [lapsed, ended], "paid": [paid]}.items():
        assert listed(viewer, status__exact=status) == orders
        assert len(rows_of(viewer.get(f"{ORDERS}export/", {"status__exact": status}))) == len(orders)
    assert listed(viewer, status__exact="expired", q=lapsed.customer.email) == [lapsed]


@pytest.mark.parametrize("status", ["expired", "cancelled"])
def test_money_that_came_too_late_shows_in_the_status_which_is_all_that_a_phone_has(viewer, status):
    sale = make_sale(stock=1)
    for payment_status, more in {"unpaid": [], "paid": ["Refund owed"], "refunded": ["Refunded"]}.items():
        order = write_order(sale, status=status, payment_status=payment_status)
        cell = re.search(r'<td class="field-state">.*?</td>', viewer.get(ORDERS, {"q": order.id}).text)[0]
        assert re.findall(r">([^<]+)</span>", cell) == [status.capitalize(), *more]


def test_pages_have_every_order_once_and_in_order_across_sales(viewer, monkeypatch):
    monkeypatch.setattr(OrderAdmin, "list_per_page", 3)
    sales = [make_sale(stock=1), make_sale("other", stock={"B": 1})]
    for number in range(9):
        times = {"created_at": NOON + timedelta(minutes=number // 2), "total": number * 7 % 9}
        write_order(sales[number in {1, 7}], status="held" if number == 4 else "paid", **times)
    for query, expected in [
        ({}, Order.objects.order_by("-created_at", "-pk")),
        ({"o": "-7"}, Order.objects.order_by("-total")),
        ({"status__exact": "paid"}, Order.objects.filter(status="paid").order_by("-created_at", "-pk")),
        ({"sale__id__exact": sales[0].pk}, sales[0].orders.order_by("-created_at", "-pk")),
    ]:
        assert [order for page in (1, 2, 3) for order in listed(viewer, p=page, **query)] == list(expected), query


def test_the_export_opens_right_in_a_spreadsheet_and_holds_no_formula(viewer, settings):
    settings.TIME_ZONE = "Asia/Ho_Chi_Minh"
    sale, order_id = make_sale(stock=1), uuid.UUID("12345e67" + "0" * 24)
    write_order(sale, id=order_id, email="+1@example.com", name='=SUM(1,2)\n"x"', total=1250, created_at=NOON)
    write_order(sale, currency="VND", total=1250)
    first, second = rows_of(viewer.get(f"{ORDERS}export/"))
    assert (first["Order"], first["Placed (Asia/Ho_Chi_Minh)"]) == ("#12345E67", "2026-01-01 19:00:00")
    assert (first["Email"], first["Name"], first["City"]) == ("'+1@example.com", '\'=SUM(1,2)\n"x"', "Hà Nội")
    assert (first["Total"], second["Total"], second["Name"], second["Items"]) == (
        "12.50",
        "1250",
        "",
        "1 of Kettle (A)",
    )
    assert not [cell for cell in first.values() if cell.startswith(tuple("=+-@"))]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(viewer, monkeypatch):
    monkeypatch.setattr(workbooks, "ROWS_IN_A_SHEET", 1)
    sale = make_sale(stock=1)
    write_order(sale, name="x", total=1250, created_at=NOON), write_order(sale, currency="KWD", total=1250)
    typed = {
        "name": "=1+1 <&>",
        "line2": "4E2",
        "postal_code": "02138",
        "phone": "+15125550123",
        "city": "a\x0b_x0041_",
    }
    Address.objects.update(**typed)
    book = load_workbook(io.BytesIO(viewer.get(f"{ORDERS}export/", {"as": "orders.xlsx"}).getvalue()))
    first, second = ({head.value: cell for head, cell in zip(*sheet.rows, strict=True)} for sheet in book)
    for part, text in typed.items():
        cell = first[ADDRESS_FIELDS[part]]
        assert (unescape(cell.value), cell.data_type, cell.number_format) == (text, "s", "@")
    totals = [(row["Total"].value, row["Total"].number_format) for row in (first, second)]
    assert (totals, first["Placed (UTC)"].value) == ([(12.5, "0.00"), (1.25, "0.000")], NOON.replace(tzinfo=None))


def test_every_cell_of_a_workbook_says_where_it_is():
    content = b"".join(workbooks.xlsx_chunks(["a"] * 27, [[None, 1, NOON.replace(tzinfo=None)] * 9]))
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert (sheet.count("<c "), sheet.count('<c r="'), '<c r="AA2"' in sheet) == (54, 54, True)


def test_the_named_lines_add_up_in_a_row_for_each_order_and_for_each_line(viewer):
    lines = [("Shipping", 500, "shipping", False), ("Wrap", 50, "fee", False), ("Discount", -100, "discount", False)]
    lines += [("GST", 30, "tax", False), ("VAT", 150, "tax", True)]
    stored = [dict(zip(["name", "amount", "kind", "included"], line, strict=True)) for line in lines]
    write_order(make_sale(stock=1), name="Lan", stored_adjustments=stored, shipping_fee=500, total=1480)

    [row] = rows_of(viewer.get(f"{ORDERS}export/"))
    parts = [row[name] for name in ("Goods", "Shipping", "Fees", "Discount", "Tax added", "Total", "Tax included")]
    assert parts == ["10.00", "5.00", "0.50", "-1.00", "0.30", "14.80", "1.50"]
    assert row["Adjustments"] == "Shipping: 5.00; Wrap: 0.50; Discount: -1.00; GST: 0.30; Includes VAT: 1.50"
    rows = rows_of(viewer.get(f"{ORDERS}export/", {"as": "lines.csv"}))
    assert [each["Item"] for each in rows] == ["Kettle", "Shipping", "Wrap", "Discount", "GST", "Includes VAT"]
    assert (sum(Decimal(each["Amount"] or 0) for each in rows), rows[-1]["Included"]) == (Decimal("14.80"), "1.50")
    assert {each["Name"] for each in rows} == {"Lan"}


def test_the_export_follows_the_filters_or_the_choice(viewer):
    sale = make_sale(stock=1)
    paid, held = write_order(sale, status="paid"), write_order(sale)
    filtered = viewer.get(f"{ORDERS}export/", {"status__exact": "paid"})
    chosen = viewer.post(ORDERS, {"action": "export", "_selected_action": held.pk})
    assert [row["Id"] for each in (filtered, chosen) for row in rows_of(each)] == [str(paid.pk), str(held.pk)]
    assert viewer.get(f"{ORDERS}export/", {"no_such_field": "1"}).status_code == 400


@pytest.mark.django_db(transaction=True)
def test_the_export_goes_batch_by_batch_with_nothing_open_in_between(viewer, monkeypatch):
    monkeypatch.setattr(order_export, "BATCH", 2)
    sale = make_sale(stock=1)
    ids = sorted(str(write_order(sale, created_at=NOON).pk) for _ in range(5))  # A batch ends among equal times.
    batches = []
    for chunk in viewer.get(f"{ORDERS}export/").streaming_content:
        batches.append([row[19] for row in csv.reader(chunk.decode().splitlines())])
        assert connection.connection.info.transaction_status.name == "IDLE"
        assert not connection.connection.execute("SELECT FROM pg_cursors").rowcount
    assert batches == [["Id"], ids[:2], ids[2:4], ids[4:]]


@pytest.mark.parametrize("action", ["fulfil", "refund"])
def test_a_step_is_undone_if_who_took_it_cannot_be_recorded(monkeypatch, action):
    order = write_order(make_sale(stock=1), status="paid")
    monkeypatch.setattr(OrderAdmin, "log_change", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        signed_in_as("Fulfilment", "Refunds").post(
            ORDERS, {"action": action, "_selected_action": order.pk, "confirmed": "yes"}
        )
    assert Order.objects.get().status == "paid"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("action", "status"), [("fulfil", "fulfilled"), ("refund", "refunded")])
def test_a_step_on_an_orders_own_page_needs_its_role_and_leads_back_there(viewer, action, status):
    order = write_order(make_sale(stock=1), status="paid")
    page, form = f"{ORDERS}{order.pk}/change/", {"CHANGE_FORM-action": action, "confirmed": "yes"}
    clerk = signed_in_as("Fulfilment", "Refunds")

    assert viewer.post(page, form).status_code == 403
    assert clerk.post(f"{ORDERS}nothing/change/", form).status_code == 404
    assert clerk.post(page, form).url == page
    assert Order.objects.get().status == status
