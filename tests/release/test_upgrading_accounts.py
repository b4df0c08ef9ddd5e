"""The accounts that 0.1.0 could store, with several addresses, come through with one and with nobody locked out."""

from pathlib import Path

import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection
from django.test import override_settings

from shop.accounts.models import User
from shop.catalog.currency import stored_currency
from shop.infra.outbox.models import OutboxMessage
from tests.support.people import PASSWORD, OnPages, mail_to, opens

from . import dumps

# Under the address that it has afterwards: `User.email`, then each row. `!` is confirmed, and `*` primary.
STORED = {
    "mended": ("typo", "typo*", "mended!"),
    "primary": ("half-changed", "half-changed", "primary*!"),
    "reseen": ("reseen", "reseen", "replaced*!"),
    "single": ("single", "single*!", "never-confirmed"),
    "first": ("first", "first*!", "second!"),
    "colleague": ("colleague", "left-behind*!"),
    "wanted": ("mistyped", "mistyped*", "wanted!"),
    "abandoned": ("wanted", "wanted*"),
    "operator": ("operator",),
    "unconfirmed": ("unconfirmed", "unconfirmed*", "stray"),
    "buyer": ("buyer", "buyer*"),
}
STAFF = {"colleague", "operator"}


def at(name):
    return f"{name.rstrip('!*')}@upgrade.example.com"


@pytest.fixture(scope="module")
def migrated(django_db_blocker):
    ids = {}
    with django_db_blocker.unblock(), dumps.another_database("accounts"):
        dumps.Dump(Path(__file__).with_name("0.1.0")).load_database()
        with connection.cursor() as cursor:
            for name, (email, *rows) in STORED.items():
                cursor.execute(
                    "INSERT INTO accounts_user (email, password, is_staff, is_superuser, is_active, date_joined) "
                    "VALUES (%s, %s, %s, false, true, now()) RETURNING id",
                    [at(email), make_password(PASSWORD), name in STAFF],
                )
                ids[name] = cursor.fetchone()[0]
                cursor.executemany(
                    'INSERT INTO account_emailaddress (user_id, email, verified, "primary") VALUES (%s, %s, %s, %s)',
                    [(ids[name], at(row), "!" in row, "*" in row) for row in rows],
                )
            cursor.execute(
                "INSERT INTO django_admin_log "
                "(action_time, object_id, object_repr, action_flag, change_message, content_type_id, user_id) "
                "SELECT now(), %s, '', 2, %s, id, %s FROM django_content_type WHERE model = 'user'",
                [ids["reseen"], '[{"changed": {"fields": ["Email"]}}]', ids["operator"]],
            )
            one_order = "SELECT id FROM orders_order WHERE status = 'fulfilled' LIMIT 1"
            cursor.execute(f"UPDATE orders_order SET customer_id = %s WHERE id = ({one_order})", [ids["buyer"]])
            cursor.execute("SELECT count(*) FROM outbox_outboxmessage WHERE state = 'done' AND arguments != '{}'")
            assert cursor.fetchone()[0]
        with override_settings(CURRENCY="JPY"):
            call_command("migrate", verbosity=0)
        OutboxMessage.objects.exclude(state="done").exclude(key__startswith="account:").delete()
        yield ids


@pytest.fixture
def ids(migrated):
    with dumps.another_database("accounts_copy", template="accounts"):
        yield migrated


def test_each_signs_in_with_their_password_under_their_one_address(ids):
    for name in STORED.keys() - {"abandoned"}:
        (browser := OnPages()).sign_in(at(name))
        user = User.objects.get(pk=ids[name])
        assert browser.session["_auth_user_id"] == str(user.pk), name
        assert [user.email] == [row.email for row in user.emails.all()] == [at(name)]
        assert user.is_confirmed == (name not in {"unconfirmed", "buyer"}), name


@pytest.mark.parametrize(
    "dropped",
    ["typo", "half-changed", "replaced", "never-confirmed", "second", "left-behind", "mistyped", "stray", "buyer"],
)
def test_no_other_mailbox_opens_an_account(ids, dropped):
    assert not opens(OnPages, at(dropped)) & set(ids.values())


@pytest.mark.parametrize("name", ["mended", "primary", "reseen", "wanted", "colleague"])
def test_control_its_own_mailbox_does(ids, name):
    assert opens(OnPages, at(name)) == {ids[name]}


def test_a_confirmed_address_that_goes_is_told_unless_an_owner_replaced_it(ids):
    assert at("first") in mail_to(at("second"))[0].body
    assert mail_to(at("left-behind")) == mail_to(at("typo")) == []


def test_delivered_messages_are_erased_and_the_currency_is_that_of_the_orders(ids):
    assert {str(message.arguments) for message in OutboxMessage.objects.filter(state="done")} == {"{}"}
    assert stored_currency() == "USD"
