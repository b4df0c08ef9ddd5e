"""What a release has stored opens whole under today's code."""

from django.db.models import F
from django.test import Client

from shop.audit.report import audit
from shop.catalog.models import ProductImage
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.running import run_due_jobs
from shop.infra.outbox.delivery import deliver_due, retry
from shop.infra.outbox.models import OutboxMessage
from shop.infra.probes.readiness import missing_migrations
from shop.infra.redis import state_redis
from shop.infra.storage import media
from shop.inventory.models import Stock
from shop.orders.models import Order, PaymentStatus, Status
from shop.orders.steps import fulfil_order
from shop.payments.models import Payment
from shop.payments.refunding import left_to_refund, refund_order
from shop.pricing.correcting import correct_address
from shop.sales.models import Sale
from shop.snapshots import store
from tests.support.api import problem
from tests.support.patience import wait_until
from tests.support.selling import differences
from tests.warehouse.orders import fresh, page_of, rows_of
from tests.warehouse.test_staff_api import Program, new_key

from . import dumps


def signed_in(token):
    return Client(headers={"X-Session-Token": token})


def order(token, *, sale, sku, key):
    body = {"lines": [{"sku": sku, "quantity": 1}]}
    address = f"/api/v1/sales/{sale}/orders"
    return signed_in(token).post(address, body, content_type="application/json", headers={"Idempotency-Key": key})


def without_additions(now, then):
    """`now`, with only the fields that `then` has."""
    if isinstance(then, dict):
        return {name: without_additions(now[name], value) for name, value in then.items()}
    return [without_additions(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def test_the_first_release_has_its_dump():
    assert "0.1.0" in [folder.name for folder in dumps.RELEASES]


def test_it_migrates_and_passes_the_audit(facts, till):
    report = audit(Sale.objects.all())

    assert missing_migrations() == []
    assert report.differences == []
    assert {"orders": report.orders, "units": report.units} == facts["audit"]
    assert set(report.orders) >= {"held", "paid", "fulfilled", "cancelled", "expired", "refunded"}
    assert set(Order.objects.values_list("payment_status", flat=True)) >= {"unpaid", "paid", "refunded"}

    Stock.objects.filter(offer__variant__sku="A").update(sold=F("sold") + 1)
    assert differences()


def test_a_refunded_order_has_its_refund_and_nothing_left(facts):
    orders = Order.objects.filter(status="refunded", total__gt=0)
    assert orders.filter(payment_status="refunded").exists()
    for order in orders:
        assert [refund.amount for refund in order.refunds.all() if refund.is_of_order] == [order.total]
        assert (order.refunded, left_to_refund(order)) == (order.total * (order.payment_status == "refunded"), 0)


def test_sessions_still_sign_in_and_show_the_same_orders(facts):
    shopper, staff = signed_in(facts["token"]), Client()
    staff.cookies["sessionid"] = facts["staff_cookie"]

    assert without_additions(shopper.get("/api/v1/orders").json()["items"], facts["orders"]) == facts["orders"]
    assert staff.get("/admin/orders/order/").status_code == 200

    state_redis().flushdb()
    assert problem(shopper.get("/api/v1/orders")) == (401, "not_signed_in")


def test_a_password_still_signs_in(facts, real_passwords):
    credentials = {"email": facts["email"], "password": facts["password"]}
    assert Client().post("/api/auth/app/v1/auth/login", credentials, content_type="application/json").status_code == 200


def test_places_in_the_queue_stand(facts):
    admitted, *waiting = facts["queue"]
    for stored in facts["queue"]:
        place = signed_in(stored["token"]).get("/api/v1/sales/queued/queue").json()
        assert (place["state"], place["position"]) == (stored["state"], stored["position"])

    assert problem(order(waiting[0]["token"], sale="queued", sku="Q", key="new")) == (403, "not_admitted")
    assert order(admitted["token"], sale="queued", sku="Q", key="new").status_code == 201


def test_an_idempotency_key_replays_after_the_sale_has_sold_out(facts):
    replay = facts["replay"]
    again, new = (order(facts["token"], sale=replay["sale"], sku=replay["sku"], key=k) for k in (replay["key"], "new"))

    assert (again.status_code, again.json()["id"]) == (200, replay["order"])
    assert problem(new) == (409, "sold_out")


def test_a_new_node_reads_the_snapshot_of_an_old_one(facts, monkeypatch):
    for name in ("REBUILD_EVERY_MS", "USABLE_FOR_MS"):
        monkeypatch.setattr(store, name, 3_600_000)
    store.read("drop")  # Takes the turn to rebuild it, and does not.

    availability = store.read("drop")

    rows = Stock.objects.filter(offer__sale__slug="drop").values_list("offer__variant__sku", "available")
    assert {sku: level.available for sku, level in availability.levels.items()} == dict(rows)


def test_pending_messages_are_delivered(migrated, till, new_objects, mailoutbox):
    migrated.load_bucket()
    pending = OutboxMessage.objects.exclude(state="done")
    mails = {message.arguments["subject"] for message in pending.filter(handler="send_mail")}
    handlers = {message.handler for message in pending}
    assert handlers >= {"send_mail", "close_page", "resize_image", "audit_sale"}
    assert handlers & {"send_refund", "make_refund"}
    retry(pending)  # Some wait for a second attempt.

    deliver_due()

    assert list(pending.values_list("key", "error")) == []
    assert mails <= {mail.subject for mail in mailoutbox}
    assert not Payment.objects.filter(state="refunding").exists()
    assert [bool(image.copies and media().get(image.file.name)) for image in ProductImage.objects.all()] == [True, True]
    assert differences() == []


def test_jobs_go_on_from_their_stored_runs(migrated, till, new_objects):
    migrated.load_bucket()
    stored = JobRun.objects.filter(pk=JobRun.objects.get(job="relay_outbox", finished_at=None).pk)

    wait_until(lambda: run_due_jobs() or stored.filter(state="done").exists())

    assert JobRun.objects.get(job="relay_outbox", finished_at=None).scheduled_for > stored.get().scheduled_for
    assert not JobRun.objects.exclude(error="").exists()


def test_an_old_hold_and_a_new_order_can_both_be_paid(facts, till):
    held = Order.objects.get(id=facts["held"])
    payment = held.payments.get()
    payment.url = payment.url.replace(dumps.GATEWAY_URL, till.provider.url)
    till.tell(till.charge(payment))
    new = Order.objects.get(id=order(facts["token"], sale="drop", sku="A", key="new").json()["id"])
    till.pay(new)

    both = Order.objects.filter(id__in=[held.id, new.id]).values_list("status", "payment_status")
    assert list(both) == [(Status.PAID, PaymentStatus.PAID)] * 2
    assert differences() == []


def test_staff_can_open_export_correct_ship_and_refund_the_orders(facts, till):
    staff, program = Client(), Program(new_key("Viewer"))
    staff.cookies["sessionid"] = facts["staff_cookie"]
    orders = Order.objects.all()
    assert {staff.get(page_of(each)).status_code for each in orders} == {200}
    assert len(program.ids()) == len(rows_of(staff.get("/admin/orders/order/export/"))) == len(orders)

    paid = orders.filter(status=Status.PAID, total__gt=0).earliest("created_at")
    assert paid.address.region == ""
    paid.address.line1 = "3 High Street"
    correct_address(order_id=paid.id, address=paid.address)
    fulfil_order(order_id=paid.id)
    refund_order(order_id=paid.id, amount=100)
    refund_order(order_id=paid.id, restock=True)
    wait_until(lambda: (deliver_due(), fresh(paid).refunded)[1] == paid.total)
    assert (till.kept(paid), differences()) == (0, [])
