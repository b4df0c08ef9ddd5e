import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from shop.accounts import erasing
from shop.accounts.models import User
from shop.accounts.personal_data import Records
from shop.infra import outbox
from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.messages import HANDLERS
from shop.infra.outbox.models import OutboxMessage
from shop.infra.redis import state_redis
from shop.inventory.moving import adjust_stock
from shop.orders.models import Address, Order
from shop.orders.steps import fulfil_order, lapse_holds
from shop.payments.refunding import refund_order
from shop.sales.models import Offer
from tests.payments.conftest import till  # noqa: F401
from tests.support.forms import form_of
from tests.support.paying import state_of
from tests.support.people import PASSWORD, OnApi, OnPages, code_for, confirmed_user, mail_to
from tests.support.racing import meanwhile
from tests.support.selling import buy, differences, make_sale, stock_of

pytestmark = pytest.mark.django_db(transaction=True)

FORMER, EMAIL, NAMESAKE, OWNER = "quill.b@example.com", "quill@example.org", "jonquill@example.org", "boss@example.com"
ADDRESS = {"name": "Zebedee Xu", "line1": "9 Wombat Row", "line2": "Attic", "city": "Yarrow", "postal_code": "ZZ9 9ZZ"}
DETAILS = [FORMER, EMAIL, *ADDRESS.values()]


def where_found(texts=DETAILS):
    """Every table of the database and every value in the state Redis."""
    pattern = re.compile("|".join(rf"(?<!jon){re.escape(text)}" for text in texts), re.IGNORECASE)
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        stored = {name: str(cursor.execute(f'SELECT r::text FROM "{name}" r').fetchall()) for name in tables}
    redis = state_redis()
    stored["redis"] = str([(key, redis.get(key)) for key in redis.scan_iter(_type="string")])
    return {place for place, text in stored.items() if pattern.search(text)}


def signed_in(email):
    (browser := OnPages()).sign_in(email)
    browser.give_password_again()
    return browser


@pytest.fixture
def regular(till):  # noqa: F811
    """They have moved house and mailbox, and left a trace wherever they can."""
    make_sale(stock=9, limit=None)
    user, boss = confirmed_user(FORMER), User.objects.create_superuser(OWNER, PASSWORD)
    shipped, refunded = buy(user, key=f"order of {FORMER}"), buy(user)
    for order in (shipped, refunded):
        till.start(order)
        Address.objects.filter(order=order).update(**ADDRESS)
        till.tell(till.charge(order.payments.get()))
    refund_order(order_id=refunded.id, restock=True)
    admin, page = signed_in(OWNER), f"/admin/accounts/user/{user.pk}/change/"
    admin.post(page, form_of(admin.get(page)))
    (browser := signed_in(FORMER)).change_email(EMAIL)
    browser.confirm(code_for(EMAIL))
    deliver_due()

    fulfil_order(order_id=shipped.id)
    adjust_stock(offer=Offer.objects.get(), units=-1, reason=f"Spare for {EMAIL.upper()}.", made_by=boss)
    OutboxMessage.objects.create(key="old", handler="send_mail", state="done", arguments={"text": f"To:\n{EMAIL}"})
    OutboxMessage.objects.filter(state="waiting").update(state="failed", error=f"Refused: <{EMAIL}>")
    OnApi().sign_in(EMAIL), OnPages().ask_for_code(EMAIL), OnPages().sign_up(EMAIL)
    browser.user = User.objects.get(pk=user.pk)
    return browser


@pytest.mark.parametrize("by", ["command", "owner", "customer"])
def test_erasure_leaves_their_details_nowhere_and_keeps_the_books(regular, by):
    (namesake := OnPages()).ask_for_code(NAMESAKE)
    books = list(Order.objects.order_by("id").values_list("id", "status", "payment_status", "total"))
    assert where_found() == {
        *("accounts_user", "account_emailaddress", "orders_order", "orders_address", "payments_payment"),
        *("outbox_outboxmessage", "django_admin_log", "inventory_stockadjustment", "accounts_formermailbox", "redis"),
    }

    if by == "command":
        call_command("erase_customer", EMAIL.title())
    else:
        admin_page = f"/admin/accounts/user/{regular.user.pk}/erase/"
        assert (regular.post("/accounts/erase/") if by == "customer" else signed_in(OWNER).post(admin_page)).url
        assert where_found() <= {"redis"}
        deliver_due()

    assert where_found() == set()
    assert list(Order.objects.order_by("id").values_list("id", "status", "payment_status", "total")) == books
    assert (differences(), regular.account) == ([], None)
    namesake.type_code(code_for(NAMESAKE))
    assert namesake.account == NAMESAKE
    assert "Erased" in signed_in(OWNER).get(f"/admin/orders/order/{books[0][0]}/change/").text


def test_an_order_that_is_still_to_be_shipped_or_refunded_is_named_and_nothing_is_erased(till):  # noqa: F811
    make_sale(stock=2, limit=None)
    user = confirmed_user(EMAIL)
    till.pay(order := buy(user))
    with pytest.raises(CommandError, match=f"{order.number} is still to be shipped"):
        call_command("erase_customer", EMAIL)
    assert order.number in signed_in(EMAIL).post("/accounts/erase/").text

    refund_order(order_id=order.id, restock=False)
    with pytest.raises(CommandError, match=f"{order.number} is still to be refunded"):
        call_command("erase_customer", EMAIL)
    assert Address.objects.exists()

    deliver_due()
    call_command("erase_customer", EMAIL)
    with pytest.raises(CommandError, match="No account"):
        call_command("erase_customer", EMAIL)


def test_a_hold_ends_and_money_that_comes_for_it_goes_back(till, mailoutbox):  # noqa: F811
    make_sale(stock=1)
    payment = till.charge(till.start(order := buy(user := confirmed_user(EMAIL))))
    erasing.erase_customer(user.pk)

    till.tell(payment)
    lapse_holds(Order.objects.all())

    assert (state_of(order), till.kept(order), stock_of()) == (("expired", "refunded"), 0, (1, 0, 0))
    assert (mailoutbox, differences()) == ([], [])


def test_a_payment_that_lands_just_before_the_erasure_stops_it(till, monkeypatch):  # noqa: F811
    make_sale(stock=1)
    payment = till.charge(till.start(buy(confirmed_user(EMAIL))))
    browser = signed_in(EMAIL)
    assert "cannot be undone" in browser.get("/accounts/erase/").text
    meanwhile(monkeypatch, erasing, "erase_customer", lambda: till.tell(payment))
    assert browser.post("/accounts/erase/").status_code == 409


def test_a_message_to_someone_else_that_names_them_is_waited_for_and_not_lost(monkeypatch):
    monkeypatch.setitem(HANDLERS, "print", lambda message, **arguments: None)
    OutboxMessage.objects.create(key="warehouse", handler="print", arguments={"buyer": EMAIL})
    outbox.enqueue_mail(key="summary", to=[EMAIL, OWNER], subject="Takings", text="Some")
    user = confirmed_user(EMAIL)
    with pytest.raises(erasing.MustWait):
        erasing.erase_customer(user.pk)

    OutboxMessage.objects.filter(key="warehouse").delete()
    erasing.erase_customer(user.pk)
    assert [mail.to for mail in mail_to(OWNER)] == [[OWNER]]


def test_an_address_that_has_passed_to_someone_else_stays_theirs(regular):
    (heir := OnPages()).ask_for_code(FORMER)
    call_command("erase_customer", EMAIL)
    heir.type_code(code_for(FORMER))
    assert heir.account == FORMER


def test_control_the_walk_notices_a_table_that_erasure_forgets(regular, monkeypatch):
    monkeypatch.setattr(Records, "_log", lambda self, log=Records._log: log(self).none())
    monkeypatch.setattr("shop.payments.personal_data.Payments.emails", lambda self: ())
    call_command("erase_customer", EMAIL)
    assert where_found() == {"django_admin_log"}


def test_a_customer_must_show_that_it_is_them_first(regular):
    (borrowed := OnPages()).sign_in(EMAIL)
    assert borrowed.post("/accounts/erase/").url.startswith("/accounts/reauthenticate/")
    assert not User.objects.exclude(erased_at=None).exists()


def test_the_download_has_all_of_their_details_and_nobody_elses(regular):
    buy(confirmed_user(NAMESAKE))
    response = regular.post("/accounts/data/")
    assert "attachment" in response["Content-Disposition"]
    assert [detail for detail in DETAILS if detail not in response.text] == []
    assert [secret for secret in (NAMESAKE, regular.user.password) if secret in response.text] == []
    assert sorted(order["status"] for order in json.loads(response.text)["orders"]) == ["fulfilled", "refunded"]


@pytest.mark.parametrize("change", [{"new_email": "next@example.com"}, {"email": "typo@example.com"}], ids=str)
def test_only_a_confirmed_address_gets_order_mail(till, mailoutbox, change):  # noqa: F811
    make_sale(stock=1)
    order = buy(confirmed_user(EMAIL))
    User.objects.update(**change)
    assert till.pay(order).email == ""
    assert (state_of(order), mailoutbox) == (("paid", "paid"), [])
