import io
from functools import partial

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook, load_workbook

from shop.infra.outbox import Message
from shop.infra.outbox.delivery import deliver_due
from shop.orders.models import Order
from shop.orders.steps import fulfil_order
from shop.warehouse import shipping, tracking_files
from shop.warehouse.models import Batch, Parcel
from tests.support.racing import race

from .orders import WAREHOUSE, fresh, paid_order


def upload(client, content, **fields):
    file = SimpleUploadedFile("shipped.csv", content.encode() if isinstance(content, str) else content)
    return client.post(WAREHOUSE, {"file": file, **fields}, follow=True)


def confirm(client, page):
    return client.post(page.request["PATH_INFO"], follow=True)


def workbook(*rows):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Shipped")
    for row in rows:
        sheet.append(row)
    return saved(book)


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def shipped():
    return list(Order.objects.filter(status="fulfilled").values_list("carrier", "tracking_number"))


def test_files_as_people_save_them_read_alike(sale, packer):
    order = paid_order(sale, "00123456")
    for content in [
        "order,carrier,tracking number\n#00123456,DHL,123456789012",
        "\ufeffTracking No.;Courier;Order #\r\n123456789012 ; DHL ;123456\r\n;;\r\n",
        'Parcels of 5 May\n\nsep=,\nID,Reference,Carrier,AWB\n77,Order 00123456,DHL,="123456789012"\n',
        f"Order ID\tCarrier\tTracking_Number\n{str(order.id).upper()}\tDHL\t'123456789012".encode("utf-16"),
        'order,carrier,tracking,note\n"123,456",DHL,123456789012.0,café'.encode("cp1252"),
        "order,carrier,tracking\n00123456,DHL,123456789012\norder,carrier,tracking\n00123456,,\n",
        workbook(["Shipped"], [], ["Order", "Carrier", "Tracking number"], [123456, "DHL", 123456789012]),
    ]:
        read = (
            upload(packer, content).context["file"].parcels.values_list("order", "carrier", "tracking_number", "state")
        )
        assert list(read) == [(order.id, "DHL", "123456789012", "ready")], content
    assert shipped() == []


def test_a_batchs_file_comes_back_filled_in(sale, packer, mailoutbox):
    for _ in range(2):
        paid_order(sale)
    packer.post(WAREHOUSE, {"send": "yes"})
    book = load_workbook(io.BytesIO(packer.get(f"{WAREHOUSE}batches/{Batch.objects.get().pk}/").getvalue()))
    assert (book.active["C1"].value, book.active["C2"].number_format) == ("Tracking number", "@")
    book.active["C2"] = "9400111899223344556677"
    for _ in range(2):
        page = upload(packer, saved(book), carrier="USPS")
        confirm(packer, page), confirm(packer, page)
    deliver_due()
    assert (shipped(), len(mailoutbox)) == ([("USPS", "9400111899223344556677")], 1)
    assert page.context["counts"] == {"known": 1, "left_out": 1}
    assert LogEntry.objects.get().user == packer.user


def test_each_bad_row_is_named_and_the_rest_ship(sale, packer):
    good, disputed, held = paid_order(sale), paid_order(sale, dispute="open"), paid_order(sale, status="held")
    gone = paid_order(sale, status="fulfilled", tracking_number="1")
    twins = [paid_order(sale, "abcdef12") for _ in range(2)]
    rows = {
        f"{disputed.id},1": "disputes",
        f"{held.id},1": "is held",
        f"{gone.id},2": "another tracking number",
        "ABCDEF12,1": "More than one order",
        "FFFFFFF0,1": "no order FFFFFFF0",
        "1.2345E+71,1": "rounded",
        f"{twins[0].id},9.40011E+21": "rounded",
        f"{twins[0].id},9400111899223340000000": "rounded",
        f"{twins[0].id},pending": "not a tracking number",
        f"{twins[1].id},": "no tracking number",
        f"{twins[1].id},1,2": "more cells",
        "<b>,1": "not an order's number",
        ",1": "names no order",
    }
    page = confirm(packer, upload(packer, "\n".join(["order,tracking", *rows, f"{good.id},A1", f"{good.id},A2"])))
    problems = dict(Parcel.objects.filter(state="left_out").values_list("line", "problem"))
    assert [cause for line, cause in enumerate(rows.values(), 2) if cause not in problems[line]] == []
    assert (sorted(shipped()), "“&lt;b&gt;”" in page.text) == ([("", "1"), ("", "A1, A2")], True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,price\nx,1", "no header"),
        ("order,tracking\n", "no rows"),
        ("order,tracking,Tracking\n1,2,3", "two columns"),
        ("order,tracking\n" + "x,1\n" * 3, "more than 2 orders"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old XLS"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(packer, monkeypatch, content, cause):
    monkeypatch.setattr(tracking_files, "MOST_ORDERS", 2)
    assert cause in upload(packer, content).context["form"].errors["file"][0]
    assert not Parcel.objects.exists()


def test_a_number_too_long_for_a_cell_is_never_sent_to_a_buyer(sale, packer):
    upload(packer, workbook(["order", "tracking"], [str(paid_order(sale).id), 9400111899223344556677]))
    assert "loses digits" in Parcel.objects.get().problem


def test_workers_finish_a_long_file_and_judge_each_order_anew(sale, packer, monkeypatch):
    monkeypatch.setattr(shipping, "AT_ONCE", 1)
    orders = [paid_order(sale) for _ in range(4)]
    page = upload(packer, "\n".join(["order,tracking", *(f"{order.id},N{n}" for n, order in enumerate(orders))]))
    Order.objects.filter(id=orders[2].id).update(dispute="open")
    fulfil_order(order_id=orders[3].id)  # With no number, which the file then adds.
    assert "Workers are shipping the other 3" in confirm(packer, page).text
    deliver_due()
    assert [fresh(order).tracking_number for order in orders] == ["N0", "N1", "", "N3"]
    assert list(Parcel.objects.values_list("state", flat=True)) == ["shipped", "shipped", "left_out", "shipped"]


def test_a_worker_and_the_page_may_ship_the_same_rows_at_once(sale, packer, mailoutbox):
    page = upload(packer, "\n".join(["order,tracking", *(f"{paid_order(sale).id},N{n}" for n in range(5))]))
    type(page.context["file"]).objects.update(confirmed_by=packer.user)
    race([partial(shipping.ship_parcels, Message(""), ids=list(Parcel.objects.values_list("id", flat=True)))] * 3)
    deliver_due()
    assert (set(Parcel.objects.values_list("state", flat=True)), len(mailoutbox)) == ({"shipped"}, 5)
