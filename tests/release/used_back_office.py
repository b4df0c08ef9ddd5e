"""What the used shop's staff and programs leave behind: prices, refunds, parcels, accounts and files."""

from io import StringIO
from tempfile import TemporaryDirectory
from unittest.mock import patch

from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from shop.accounts.erasing import erase_customer
from shop.catalog.models import ProductImage, Variant
from shop.infra.outbox.delivery import deliver_due
from shop.infra.storage import media
from shop.orders.events import Kind
from shop.orders.models import Order
from shop.pages.models import Page
from shop.payments.gateways import get_gateway
from shop.payments.models import Payment
from shop.payments.refunding import refund_order
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from shop.sales.models import LONGEST_HOLD
from shop.warehouse import shipping
from shop.warehouse.handing_over import send_batch
from shop.warehouse.models import ApiKey, Webhook
from shop.warehouse.tracking_files import read_tracking_file
from tests.catalog.files import HEADER
from tests.pricing.buyers import TEXAS
from tests.support.forms import form_of
from tests.support.people import OnPages, code_for, confirmed_user, totp
from tests.support.selling import buy, make_sale
from tests.warehouse.receiver import Receiver
from tests.warehouse.test_staff_api import Program, new_key

from .dumps import WEBHOOK_URL
from .people import PASSWORD, Customer


def run_the_back_office(till):
    """It ends with work in the outbox, so nothing may deliver after it."""
    owner, facts = _set_up_an_owner()
    facts |= _publish_terms(owner) | _keep_files(owner)
    _set_prices()
    _change_an_address()
    leaver = _order_and_take_delivery(till)
    failed = _fail_a_refund(till)

    with Receiver() as receiver:
        webhook = Webhook.objects.create(url=receiver.url, events=list(Kind))
        facts |= _sell_with_a_code(till)
        deliver_due()
        receiver.status = 503
        facts |= _ship(till, owner.user)
    Webhook.objects.update(url=WEBHOOK_URL)

    till.tell(failed)
    erase_customer(leaver.customer_id)
    return facts | {"webhook_secret": webhook.secret, "erased_order": str(leaver.id), "failed": str(failed.order_id)}


def _set_up_an_owner():
    owner = OnPages()
    owner.user = confirmed_user("owner@example.com", PASSWORD, is_staff=True, is_superuser=True)
    owner.sign_in(owner.user.email, PASSWORD)
    owner.give_password_again(PASSWORD)
    secret = owner.get(page := "/accounts/2fa/totp/activate/").context["form"].secret
    codes = owner.post(page, {"code": totp(secret)}, follow=True).context["unused_codes"]
    return owner, {"owner": {"cookie": owner.cookies["sessionid"].value, "totp": secret, "recovery_code": codes[0]}}


def _publish_terms(owner):
    """Through the admin, which remembers the form in case it is sent twice."""
    form = form_of(owner.get(page := "/admin/pages/page/add/")) | {"kind": "terms", "text": "The first terms."}
    assert owner.post(page, form).status_code == 302
    return {"terms_form": form}


def _keep_files(owner):
    Variant.objects.filter(sku="A").update(image=ProductImage.objects.get())
    catalogue = SimpleUploadedFile("list.csv", f"{HEADER}IMPORTED,Kettle,,,12.50\n".encode())
    with TemporaryDirectory() as folder:
        call_command("backup", folder, only="database", stdout=StringIO())
    return {
        "import_preview": owner.post("/admin/catalog/product/import/", {"file": catalogue}).url,
        "private_file": media().save("receipts/receipt.txt", ContentFile(b"A receipt")),
    }


def _set_prices():
    sale = make_sale("priced", stock={"P": 30}, limit=None, hold_seconds=LONGEST_HOLD)
    ShippingRate.objects.create(sale=sale, name="Ground", countries=["US"], fee=400, free_from=10_000)
    ShippingRate.objects.create(sale=sale, name="Abroad", fee=900)
    TaxRate.objects.create(sale=sale, name="Sales tax", country="US", region="TX", percent="6.25", included=False)
    TaxRate.objects.create(sale=sale, name="VAT", country="VN", percent=10)
    DiscountCode.objects.create(sale=sale, code="TENOFF", percent=10, max_uses=3)


def _change_an_address():
    """Having taken the one unit that a sale allows each person."""
    user, browser = confirmed_user("before@example.com", PASSWORD), OnPages()
    make_sale("one-each", stock={"ONE": 5}, hold_seconds=LONGEST_HOLD)
    buy(user, {"ONE": 1}, sale="one-each")
    browser.sign_in(user.email, PASSWORD)
    browser.give_password_again(PASSWORD)
    browser.change_email("after@example.com")
    browser.confirm(code_for("after@example.com"))
    assert browser.account == "after@example.com"


def _order_and_take_delivery(till):
    till.pay(order := buy(Customer.named("leaver").user, {"P": 1}, sale="priced"))
    assert Program(new_key("Fulfilment")).send(order, "fulfil").status_code == 200
    return order


def _fail_a_refund(till):
    """Most of the money has gone back from the gateway's own dashboard, and the shop has not heard."""
    payment = till.pay(order := buy(Customer.named("unlucky").user, {"P": 1}, sale="priced"))
    get_gateway().refund_part(payment.reference, amount=payment.amount - 100, key="dashboard")
    refund_order(order_id=order.id, amount=500)
    deliver_due()
    assert order.refunds.filter(state="failed").exists()
    return payment


def _sell_with_a_code(till):
    """One order is paid and refunded in part. The other's buyer is at the gateway. The terms then change."""
    paid, held = buyers = [Customer.named(name) for name in ("thrifty", "slow")]
    orders = [buy(buyer.user, {"P": 3}, sale="priced") for buyer in buyers]
    for buyer, order in zip(buyers, orders, strict=True):
        buyer.do(f"orders/{order.id}/payments", address=TEXAS, discount_code="TENOFF")
    till.tell(till.charge(Payment.objects.get(order=orders[0])))

    key, refund = new_key("Refunds"), {"lines": [{"sku": "P", "quantity": 1}], "restock": True}
    refund_id = Program(key).send(orders[0], "refunds", refund).json()["id"]
    deliver_due()
    terms = Page.objects.get()
    terms.text = "The second terms."
    terms.save()
    return {
        "part_refunded": {"token": paid.token, "order": paid.read(f"orders/{orders[0].id}")},
        "discounted": {"token": held.token, "order": held.read(f"orders/{orders[1].id}")},
        "refund": {"key": key, "request": refund, "id": refund_id},
    }


def _ship(till, by):
    """Of three parcels, one has shipped, one is left to a worker, and one is in a file that is not confirmed."""
    buyer = Customer.named("regular").user
    orders = [buy(buyer, {"P": 1}, sale="priced") for _ in range(3)]
    for order in orders:
        till.pay(order)
    deliver_due()  # The webhook's receiver is down, so these wait for their second attempts.
    send_batch(Order.objects.filter(customer=buyer), by=by)

    numbers = {str(order.id): f"1Z99900{number}" for number, order in enumerate(orders)}
    rows = [f"{order},UPS,{number}\n" for order, number in numbers.items()]
    confirmed, _ = (
        read_tracking_file(file=SimpleUploadedFile("parcels.csv", f"id,carrier,tracking\n{''.join(some)}".encode()))
        for some in (rows[:2], rows[2:])
    )
    with patch.object(shipping, "AT_ONCE", 1):
        shipping.confirm(confirmed, by=by)

    revoked = new_key("Viewer")
    ApiKey.objects.filter(role__name="Viewer").update(revoked_at=confirmed.uploaded_at)
    return {"tracking_numbers": numbers, "revoked_key": revoked}
