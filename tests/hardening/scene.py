"""A shop with one of everything that an address can name, and its visitors. Each request finds it as it was made."""

import json
import time
from datetime import timedelta
from typing import NamedTuple

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.core.cache import caches
from django.core.signing import Signer
from django.test import Client
from django.utils import timezone

from shop.accounts.changing_email import propose_email
from shop.accounts.models import User
from shop.catalog.importing import previews, read_file
from shop.catalog.models import Product
from shop.dashboard.roles import ROLES
from shop.demo.people import sign_in
from shop.entries.drawing import draw, draw_of
from shop.entries.mail import UNSUBSCRIBING
from shop.entries.models import Reminder
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.work import State
from shop.infra.outbox.models import OutboxMessage
from shop.inventory.models import StockAdjustment
from shop.orders.models import Address
from shop.pages.models import Page, PageVersion
from shop.pricing.models import DiscountCode, ShippingRate, TaxRate
from tests.catalog.files import opened
from tests.support.people import confirmed_user, link_for
from tests.support.selling import buy, make_sale, verify_email
from tests.warehouse.rows import one_of_each

from .access import PASSWORD, SIGN_IN, SOMEONE, STAFF, VISITORS, writes
from .snapshots import restore, take_snapshot

BUYERS_STREET = "7 Private Lane"


class Reply(NamedTuple):
    answer: int | str  # As the table writes it.
    text: str


class Scene:
    def __init__(self, till):
        self.people = {name: _person(name) for name in VISITORS if name != "stranger"}
        self.names = _sales_and_orders(till, self.people["buyer"]) | _catalogue() | _accounts() | _operations()
        self.names |= _pages() | _pricing() | _raffles(self.people["buyer"])
        self.names |= one_of_each(self.names["paid"], self.people["owner"])
        self.snapshot, self.client = take_snapshot(), Client(raise_request_exception=False)

    def fill(self, text, **others):
        for name, value in (self.names | others).items():
            text = text.replace(f"{{{name}}}", str(value))
        return text

    def filled_form(self, form, visitor):
        return json.loads(self.fill(json.dumps(form or {}), own_email=_email(visitor)))

    def arrive(self, visitor):
        """Empties Redis, and returns a new session's token, or None for a stranger."""
        for alias in ("default", "state"):
            caches[alias].clear()
        self.client.cookies.clear()
        if visitor == "stranger":
            return None
        (token,) = sign_in([self.people[visitor]])
        self.client.cookies[settings.SESSION_COOKIE_NAME] = token
        _just_gave_password(self.client.session)
        return token

    def visit(self, visitor, method, address, form=None):
        headers = {"Idempotency-Key": "k"}
        if token := self.arrive(visitor):
            headers["X-Session-Token"] = token
        options = {"content_type": "application/json"} if method == "post" and address.startswith("/api/") else {}
        data = self.filled_form(form, visitor) if method == "post" else None
        response = getattr(self.client, method)(self.fill(address), data, headers=headers, **options)

        place = response.get("Location", "")
        text = place + response.getvalue().decode()
        answer = SIGN_IN if place.startswith(("/accounts/login/", "/admin/login/")) else response.status_code
        return Reply(writes(answer) if restore(self.snapshot) else answer, text)


def _just_gave_password(session):
    """Or the pages that ask for it again would all answer alike."""
    session["account_authentication_methods_user"] = session["_auth_user_id"]
    session["account_authentication_methods"] = [{"method": "password", "at": time.time(), "reauthenticated": True}]
    session.save()


def _email(name):
    return f"{name.replace(' ', '-').lower()}@example.com"


def _person(name):
    rights = {"is_staff": name in STAFF, "is_superuser": name == "owner"}
    user = User.objects.create_user(_email(name), PASSWORD, **rights)
    if name in ROLES:
        user.groups.add(Group.objects.get(name=name))
    return verify_email(user)


def _sales_and_orders(till, buyer):
    sale, queued = make_sale(stock=10, limit=None), make_sale("queued", stock={"Q": 1}, queue_rate=1)
    orders = {state: buy(buyer) for state in ("held", "charged", "paid")}
    till.charge(till.start(orders["charged"]))
    till.pay(orders["paid"])
    Address.objects.update(line1=BUYERS_STREET)
    return {
        **{state: order.pk for state, order in orders.items()},
        "sale": sale.pk,
        "slug": sale.slug,
        "sale_type": ContentType.objects.get_for_model(sale).pk,
        "queued": queued.slug,
        "unsold": queued.pk,
        "adjustment": StockAdjustment.objects.first().pk,
        "gateway": "demo",
    }


def _raffles(buyer):
    raffle = make_sale("raffle", stock={"R": 1}, draws_at=timezone.now() + timedelta(days=1))
    draw_of(raffle.pk)
    draw(drawn := make_sale("drawn", stock={"D": 1}, draws_at=timezone.now()))
    Reminder.objects.create(sale=raffle, customer=buyer)
    return {"raffle": raffle.slug, "drawn": drawn.slug, "token": Signer(salt=UNSUBSCRIBING).sign(str(buyer.pk))}


def _catalogue():
    variant = Product.objects.create(name="Mug").variants.create(sku="MUG", list_price=800)
    upload = previews.keep(read_file(opened("sku,name,price\nCAP,Cap,5\n")), file_name="caps.csv")
    fingerprint = previews.preview(upload).fingerprint
    return {"product": variant.product_id, "variant": variant.pk, "upload": upload.pk, "fingerprint": fingerprint}


def _accounts():
    user = confirmed_user(SOMEONE, PASSWORD)
    propose_email(confirmed_user("moving@example.com"), "moved@example.com")
    return {
        "user": user.pk,
        "email_key": link_for("moved@example.com", "confirm-email").split("/")[-2],
        "reset_key": f"{user_pk_to_url_str(user)}-{default_token_generator.make_token(user)}",
        "group": Group.objects.create(name="Ours").pk,
        "language": "vi",
    }


def _pages():
    page = Page.objects.create(kind="terms", text="Ours")
    return {"page": page.pk, "kind": page.kind, "version": PageVersion.objects.get().pk}


def _pricing():
    return {
        "shipping_rate": ShippingRate.objects.create(name="Far", countries=["NZ"], fee=900).pk,
        "tax_rate": TaxRate.objects.create(name="GST", country="NZ", percent=15).pk,
        "discount_code": DiscountCode.objects.create(code="TEN", percent=10).pk,
    }


def _operations():
    now = timezone.now()
    run = JobRun.objects.create(job="sample", scheduled_for=now, due_at=now, schedule="every minute")
    message = OutboxMessage.objects.create(key="parked", handler="sample", arguments={}, state=State.FAILED, due_at=now)
    return {"run": run.pk, "message": message.pk}
