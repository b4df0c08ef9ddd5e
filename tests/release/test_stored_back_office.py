"""What used_back_office.py left behind is still of use under today's code."""

import pytest
import standardwebhooks
from django.test import Client
from django.utils import timezone

from shop.accounts.models import User
from shop.backups.models import LastBackup
from shop.catalog.models import Variant
from shop.infra.outbox.delivery import deliver_due, retry
from shop.infra.outbox.models import OutboxMessage
from shop.infra.storage import media
from shop.orders.models import Order
from shop.pages.models import Page
from shop.payments.refunding import refund_order
from shop.sales.models import Sale
from shop.warehouse import shipping
from shop.warehouse.models import Batch, Delivery, TrackingFile
from tests.dashboard.staff import room
from tests.pricing.buyers import TEXAS
from tests.support.api import problem
from tests.support.forms import form_of
from tests.support.people import totp
from tests.support.selling import differences
from tests.warehouse.orders import fresh
from tests.warehouse.test_staff_api import STAFF, Program

from . import dumps
from .people import Customer, browser_with

pytestmark = pytest.mark.parametrize(
    "migrated", dumps.releases_with("back_office"), indirect=True, ids=lambda folder: folder.name
)
SUMS = ("shipping_fee", "discount", "tax", "total")


@pytest.fixture
def office(facts):
    return facts["back_office"]


def sums(order):
    return [order[name] for name in SUMS]


def test_rates_and_codes_price_a_new_order_as_they_did_an_old_one(office, till):
    stored = office["discounted"]["order"]
    till.tell(till.charge(with_page_at(till, Order.objects.get(id=stored["id"]).payments.get())))
    paid = Customer(office["discounted"]["token"]).read(f"orders/{stored['id']}")
    assert (paid["status"], sums(paid)) == ("paid", sums(stored))
    assert all(sums(stored))

    def pay_with_the_code(customer):
        order = customer.do("sales/priced/orders", lines=[{"sku": "P", "quantity": 3}])["id"]
        return order, customer.send(f"orders/{order}/payments", address=TEXAS, discount_code="TENOFF")

    order, _ = pay_with_the_code(third := Customer.named("third-to-use-it"))
    assert sums(third.read(f"orders/{order}")) == sums(stored)
    assert problem(pay_with_the_code(Customer.named("fourth-to-use-it"))[1]) == (409, "code_used_up")
    assert differences() == []


def with_page_at(till, payment):
    payment.url = payment.url.replace(dumps.GATEWAY_URL, till.provider.url)
    return payment


def test_refunds_parcels_and_webhooks_are_taken_up_where_they_stood(migrated, office, till, receiver, new_objects):
    migrated.load_bucket()
    part, failed = (Order.objects.get(id=each) for each in (office["part_refunded"]["order"]["id"], office["failed"]))
    again = Program(office["refund"]["key"]).send(part, "refunds", office["refund"]["request"])
    assert (again.status_code, again.json()["id"]) == (200, office["refund"]["id"])
    assert problem(Program(office["revoked_key"]).get(STAFF)) == (401, "not_signed_in")
    waiting = {f"msg_{each.id.hex}" for each in Delivery.objects.filter(state="waiting")}

    for order in (part, failed):
        refund_order(order_id=order.id)
    shipping.confirm(TrackingFile.objects.get(confirmed_by=None), by=User.objects.get(email="owner@example.com"))
    retry(OutboxMessage.objects.all())
    deliver_due()

    assert [(fresh(order).refunded, till.kept(order)) for order in (part, failed)] == [
        (part.total, 0),
        (failed.total, 0),
    ]
    assert {str(order.id): order.tracking_number for order in Batch.objects.get().orders} == office["tracking_numbers"]
    assert set() < waiting <= {headers["webhook-id"] for headers, _ in receiver.calls}
    for headers, body in receiver.calls:
        standardwebhooks.Webhook(office["webhook_secret"]).verify(body, headers)
    assert differences() == []


def test_a_second_factor_is_still_asked_for_and_accepted(office):
    owner = office["owner"]
    assert browser_with(owner["cookie"]).get("/admin/").status_code == 200

    for code in (totp(owner["totp"]), owner["recovery_code"]):
        (browser := Client()).force_login(User.objects.get(email="owner@example.com"))
        assert browser.get("/admin/").status_code == 302
        browser.post("/accounts/2fa/reauthenticate/", {"code": code})
        assert browser.get("/admin/").status_code == 200


def test_a_former_address_shares_its_limit_and_an_erased_account_stays_erased(office):
    assert problem(Customer.named("before").order("one-each", "ONE")) == (409, "limit_reached")

    erased = Program(office["refund"]["key"]).get(f"{STAFF}/{office['erased_order']}")
    assert erased.status_code == 200
    assert "leaver" not in erased.text
    assert "High Street" not in erased.text
    assert Customer.named("leaver").read("orders")["items"] == []


def test_pages_files_and_open_forms_still_work(migrated, office, new_objects):
    migrated.load_bucket()
    owner, agreed = browser_with(office["owner"]["cookie"]), Order.objects.get(id=office["failed"]).terms

    assert owner.post("/admin/pages/page/add/", office["terms_form"]).status_code == 302  # Known for a repeat.
    assert Page.objects.count() == 1
    assert "The first terms." in Client().get(agreed.get_absolute_url()).text
    assert "The second terms." in Client().get("/pages/terms/").text

    owner.post(office["import_preview"], form_of(owner.get(office["import_preview"])))
    assert Variant.objects.get(sku="IMPORTED").list_price == 1250
    assert media().get(Variant.objects.get(sku="A").image.file.name)
    assert Client().get(media().url(office["private_file"])).getvalue() == b"A receipt"
    assert owner.get(room(Sale.objects.get(slug="drop"))).status_code == 200
    assert LastBackup.objects.get().taken_at <= timezone.now()
