"""A short day in a shop, through its real code, that leaves one of everything behind."""

import time
from io import BytesIO

from django.contrib.auth.models import Group
from django.core.files import File
from django.test import Client
from PIL import Image

from shop.accounts.models import User
from shop.audit.report import audit
from shop.catalog.images import add_image
from shop.catalog.models import Product
from shop.dashboard.control import steps
from shop.dashboard.control.auditing import ask_for_audit
from shop.dashboard.currency import check_currency
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.running import run_due_jobs
from shop.infra.outbox.delivery import deliver_due
from shop.inventory.moving import adjust_stock
from shop.orders.models import Order
from shop.orders.steps import cancel_order, fulfil_order
from shop.payments.closing import close_ended_payments
from shop.payments.refunding import refund_order
from shop.sales.models import LONGEST_HOLD, LONGEST_TURN, SLOWEST_QUEUE, Sale
from shop.snapshots import store
from shop.snapshots.reading import CLOCK_SLACK, read_snapshot
from shop.waiting.clock import tick
from tests.dashboard.staff import room
from tests.support.patience import wait_until
from tests.support.paying import lapse
from tests.support.selling import buy, make_sale, verify_email

from .people import PASSWORD
from .used_back_office import run_the_back_office
from .used_drops import run_drops


def use_the_shop(till):
    """Returns what its people know, for a later release to be held to."""
    check_currency()
    shopper, rival, third, manager = (_account(name) for name in ("shopper", "rival", "third", "manager"))
    User.objects.filter(pk=manager.pk).update(is_staff=True)
    manager.groups.add(Group.objects.get(name="Sale manager"))
    sale = make_sale("drop", stock={"A": 20, "B": 5}, limit=None, hold_seconds=LONGEST_HOLD, shipping_fee=250)
    adjust_stock(offer=sale.offers.first(), units=-2, reason="Damaged", made_by=manager)
    steps.pause(sale, by=manager)
    steps.resume(sale, by=manager)

    _finish_some_orders(till, shopper)
    _add_picture("Product A", "red")
    deliver_due()
    wait_until(lambda: run_due_jobs() or JobRun.objects.filter(state="done").exists())

    # No worker runs once the back office is done.
    back_office, drops = run_the_back_office(till), run_drops(manager)
    held = _leave_work_undone(till, shopper)
    _add_picture("Product B", "blue")
    ask_for_audit(sale, by=manager)

    tokens = {user: _token(user) for user in (shopper, rival, third)}
    browser = Client()
    browser.post("/accounts/login/", {"login": manager.email, "password": PASSWORD})
    api = Client(headers={"X-Session-Token": tokens[shopper]})
    replay, queue = _sell_out(till, shopper), _form_a_queue(tokens.values())
    assert browser.get(room(sale)).status_code == 200
    report = audit(Sale.objects.all())
    assert report.differences == []
    return {
        "email": shopper.email,
        "password": PASSWORD,
        "token": tokens[shopper],
        "staff_cookie": browser.cookies["sessionid"].value,
        "orders": api.get("/api/v1/orders").json()["items"],
        "held": str(held.id),
        "replay": replay,
        "queue": queue,
        "back_office": back_office,
        "drops": drops,
        "audit": {"orders": report.orders, "units": report.units},
    }


def _finish_some_orders(till, buyer):
    paid, shipped, refunded, cancelled, expired, revived, too_late = (buy(buyer, {"A": 1}) for _ in range(7))
    for order in (paid, shipped, refunded):
        till.pay(order)
    fulfil_order(order_id=shipped.id)
    refund_order(order_id=refunded.id, restock=True)
    late_money = [till.charge(till.start(order)) for order in (revived, too_late)]
    till.start(expired)
    for order in (cancelled, too_late):
        cancel_order(order_id=order.id, customer_id=buyer.id)
    for order in (expired, revived):
        lapse(order)
    for payment in late_money:
        till.tell(payment)
    close_ended_payments()


def _leave_work_undone(till, buyer):
    """A mail to send, a refund that is owed, a page to close, and a hold whose buyer is at the gateway."""
    owed, abandoned, held = (buy(buyer, {"A": 2, "B": 1}) for _ in range(3))
    till.pay(owed)
    refund_order(order_id=owed.id, restock=False)
    till.start(abandoned)
    cancel_order(order_id=abandoned.id, customer_id=buyer.id)
    close_ended_payments()
    till.start(held)
    return held


def _sell_out(till, buyer):
    make_sale("last-one", stock={"LAST": 1})
    till.pay(buy(buyer, {"LAST": 1}, key="the-last-one", sale="last-one"))
    # Until a rebuild would no longer find the order: from then on, only its stored mark lets a replay through.
    time.sleep(CLOCK_SLACK.total_seconds() + 1)
    for slug in ("drop", "last-one"):
        store.expire(slug)
        read_snapshot(slug)
    order = Order.objects.get(idempotency_key="the-last-one")
    return {"sale": "last-one", "key": order.idempotency_key, "sku": "LAST", "order": str(order.id)}


def _form_a_queue(tokens):
    """The first is let in, and the next would be a quarter of an hour later."""
    make_sale("queued", stock={"Q": 5}, queue_rate=SLOWEST_QUEUE, turn_seconds=LONGEST_TURN)
    places = []
    for token in tokens:
        place = Client(headers={"X-Session-Token": token}).post("/api/v1/sales/queued/queue").json()
        places.append({"token": token, "state": place["state"], "position": place["position"]})
    tick("queued")
    return places


def _account(name):
    return verify_email(User.objects.create_user(f"{name}@example.com", PASSWORD))


def _token(user):
    credentials = {"email": user.email, "password": PASSWORD}
    reply = Client().post("/api/auth/app/v1/auth/login", credentials, content_type="application/json")
    return reply.json()["meta"]["session_token"]


def _add_picture(product, colour):
    Image.new("RGB", (400, 300), colour).save(content := BytesIO(), "PNG")
    content.seek(0)
    add_image(product=Product.objects.get(name=product), file=File(content, "picture.png"), description=colour)
