import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.core.management import call_command

from shop.accounts.changing_email import propose_email
from shop.accounts.erasing import erase_customer
from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due
from tests.support.forms import form_of
from tests.support.people import (
    OTHER_PASSWORD,
    PASSWORD,
    OnApi,
    OnPages,
    code_for,
    confirmed_user,
    link_for,
    mail_to,
    opens,
)
from tests.support.racing import race

pytestmark = pytest.mark.django_db(transaction=True)

OLD, NEW, OWNER = "old@example.com", "new@example.com", "owner@example.com"


def about_to_change(person, email=OLD):
    (browser := person()).sign_in(email)
    browser.give_password_again()
    return browser


@pytest.fixture
def owner():
    User.objects.create_superuser(OWNER, PASSWORD)
    return about_to_change(OnPages, OWNER)


def test_a_change_asks_for_the_password_first_waits_for_its_code_and_tells_the_old_address(person):
    user = confirmed_user(OLD)
    (browser := person()).sign_in(OLD)
    browser.change_email(NEW)
    assert mail_to(NEW) == []

    browser.give_password_again()
    browser.change_email(NEW)
    assert (browser.account, mail_to(OLD)) == (OLD, [])

    browser.confirm(code_for(NEW))
    assert browser.account == NEW
    assert list(user.emails.values_list("email", "verified", "primary")) == [(NEW, True, True)]
    assert NEW in mail_to(OLD)[0].body
    assert user.pk not in opens(person, OLD)
    assert opens(person, NEW) == {user.pk}


def test_with_no_password_a_mailed_code_shows_that_it_is_them_and_the_change_goes_on_by_itself():
    (browser := OnPages()).sign_in_by_code(OLD)
    asking = browser.change_email(NEW).url
    confirming = browser.post(asking, {"recipient": OLD}).url
    assert browser.post(confirming, {"code": code_for(OLD)}).url == "/accounts/confirm-email/"
    browser.confirm(code_for(NEW))
    assert browser.account == NEW


def test_a_typo_that_was_mended_opens_nothing_and_is_told_nothing(person):
    user = User.objects.create_user(typo := "kmi@example.com", PASSWORD)
    user.emails.create(email=typo, primary=True)
    (browser := about_to_change(person, typo)).change_email(NEW)
    browser.confirm(code_for(NEW))

    assert (User.objects.get(pk=user.pk).mailbox, mail_to(typo)) == (NEW, [])
    assert user.pk not in opens(person, typo)


def test_an_address_that_is_never_confirmed_opens_nothing_and_its_owner_can_sign_up(person):
    user = confirmed_user(OLD)
    (browser := about_to_change(person)).change_email(NEW)
    code = code_for(NEW)

    (theirs := person()).sign_up(NEW)
    theirs.confirm(code_for(NEW))
    assert theirs.account == NEW
    assert user.pk not in opens(person, NEW)

    assert browser.confirm(code).status_code < 500
    assert browser.account == OLD


def test_a_change_takes_an_address_that_an_abandoned_sign_up_used(person):
    user = confirmed_user(OLD)
    (abandoned := person()).sign_up(NEW, OTHER_PASSWORD)
    late = code_for(NEW)
    (browser := about_to_change(person)).change_email(NEW)
    browser.confirm(code_for(NEW))
    abandoned.confirm(late)
    assert (browser.account, abandoned.account, User.objects.get(email=NEW)) == (NEW, None, user)


def test_of_two_accounts_that_confirm_one_address_at_once_one_gets_it(person):
    browsers, codes = [], []
    for email in (OLD, OWNER):
        confirmed_user(email)
        browsers.append(about_to_change(person, email))
        browsers[-1].change_email(NEW)
        codes.append(code_for(NEW))
    answers = race(lambda b=b, code=code: b.confirm(code).status_code for b, code in zip(browsers, codes, strict=True))
    assert max(answers) < 500
    assert [browser.account for browser in browsers] in ([NEW, OWNER], [OLD, NEW])
    assert all(user.is_confirmed for user in User.objects.all())


def test_a_code_and_a_link_that_were_mailed_before_a_change_open_nothing_after_it(person):
    confirmed_user(OLD)
    (by_code := person()).ask_for_code(OLD)
    code = code_for(OLD)
    (by_link := person()).ask_for_reset(OLD)
    (browser := about_to_change(person)).change_email(NEW)
    browser.confirm(code_for(NEW))

    by_code.type_code(code)
    by_link.reset(link_for(OLD, "reset/key"))
    assert (by_code.account, by_link.account, browser.account) == (None, None, NEW)


def test_a_second_address_that_an_old_node_stored_during_the_deploy_opens_nothing(person):
    (user := confirmed_user(OLD)).emails.create(email=NEW)
    assert user.pk not in opens(person, NEW)
    assert User.objects.get(pk=user.pk).email == OLD


@pytest.mark.parametrize("way", ["page", "reset", "owner", "command"])
def test_a_new_password_is_told_once_however_it_is_set(owner, way, monkeypatch):
    user, twice = confirmed_user(OLD), dict.fromkeys(["password1", "password2"], OTHER_PASSWORD)
    if way == "page":
        about_to_change(OnPages).post("/accounts/password/change/", {"oldpassword": PASSWORD, **twice})
    elif way == "reset":
        opens(OnPages, OLD)
    elif way == "owner":
        owner.post(f"/admin/accounts/user/{user.pk}/password/", twice)
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: OTHER_PASSWORD)
        call_command("changepassword", OLD)
    assert ["password is changed" in each.subject for each in mail_to(OLD)].count(True) == 1


def test_a_colleagues_old_mailbox_is_shut_out_at_once_and_the_new_one_once_it_is_confirmed_opens(owner, person):
    colleague = confirmed_user(OLD, is_staff=True)
    (session := person()).sign_in_by_code(OLD)
    (early := person()).ask_for_reset(OLD)
    early_link = link_for(OLD, "reset/key")

    owner.post(f"/admin/accounts/user/{colleague.pk}/email/", {"email": "New@Example.com"})

    early.reset(early_link)
    assert opens(person, OLD) == set()
    assert (session.account, early.account, User.objects.get(pk=colleague.pk).email) == (None, None, OLD)
    (by_password := person()).sign_in(OLD)
    assert by_password.account == OLD

    link = link_for(NEW, "confirm-email")
    assert [OnPages().post(link).status_code for _ in range(2)] == [302, 200]
    assert NEW in mail_to(OLD)[-1].body
    assert colleague.pk not in opens(person, OLD)
    assert opens(person, NEW) == {colleague.pk}


def test_an_owner_is_asked_for_their_password_and_can_call_a_change_off(owner):
    page = f"/admin/accounts/user/{confirmed_user(OLD).pk}/email/"
    (unproven := OnPages()).sign_in(OWNER)
    assert unproven.post(page, {"email": NEW}).url.startswith("/accounts/reauthenticate/")
    assert "Another account has" in owner.post(page, {"email": OWNER}).text

    owner.post(page, {"email": NEW})
    owner.post(page, {"email": OLD})
    deliver_due()
    assert "has been used" in OnPages().post(link_for(NEW, "confirm-email")).text
    assert opens(OnPages, OLD) == {User.objects.get(email=OLD).pk}


def test_the_admins_form_cannot_set_an_address_or_give_a_role_to_one_that_is_unconfirmed(owner):
    user = User.objects.create_user(OLD, PASSWORD)
    form = form_of(owner.get(page := f"/admin/accounts/user/{user.pk}/change/"))
    assert "not confirmed. Ask" in owner.post(page, form | {"groups": Group.objects.create(name="Ours").pk}).text
    assert owner.post(page, form | {"email": NEW}).status_code == 302
    assert User.objects.values_list("email", "is_staff").get(pk=user.pk) == (OLD, False)


def without(browser, user, right):
    form = form_of(browser.get(page := f"/admin/accounts/user/{user.pk}/change/"))
    del form[right]
    return lambda: browser.post(page, form)


@pytest.mark.parametrize("right", ["is_active", "is_staff", "is_superuser"])
def test_the_only_owner_cannot_shut_themselves_out(owner, right):
    user = User.objects.get()
    assert "only owner" in without(owner, user, right)().text
    assert owner.post(f"/admin/accounts/user/{user.pk}/delete/", {"post": "yes"}).status_code == 403
    assert "staff account" in owner.post(f"/admin/accounts/user/{user.pk}/erase/").text

    User.objects.create_superuser(NEW, PASSWORD)
    assert without(owner, user, right)().status_code == 302


def test_two_owners_cannot_remove_each_other(owner):
    first, second = User.objects.get(), User.objects.create_superuser(NEW, PASSWORD)
    race([without(owner, second, "is_active"), without(about_to_change(OnPages, NEW), first, "is_active")])
    assert User.objects.filter(is_active=True).count() == 1


@pytest.mark.parametrize("kind", [OnPages, OnApi])
def test_a_code_for_the_address_that_an_owner_gave_completes_the_change(kind):
    propose_email(user := confirmed_user("was@example.com"), "is@example.com")
    kind().sign_up("is@example.com")
    (browser := kind()).sign_in_by_code("is@example.com")
    assert browser.account == "is@example.com"
    assert list(User.objects.values_list("pk", "email", "new_email")) == [(user.pk, "is@example.com", "")]


@pytest.mark.parametrize("kind", [OnPages, OnApi])
def test_the_password_cannot_undo_an_owners_change(kind):
    propose_email(user := confirmed_user("was@example.com"), "is@example.com")
    deliver_due()
    (browser := kind()).sign_in(user.email)
    browser.give_password_again()
    browser.change_email("third@example.com")
    browser.confirm(code_for("third@example.com"))
    assert User.objects.values_list("email", "new_email").get() == ("was@example.com", "is@example.com")


@pytest.mark.parametrize("way", ["command", "admin"])
def test_an_abandoned_code_does_not_keep_an_address_from_staff(way, admin_client):
    OnPages().ask_for_code(email := "boss@example.com")
    if way == "command":
        call_command("createsuperuser", "--no-input", f"--email={email}", verbosity=0)
    else:
        admin_client.post("/admin/accounts/user/add/", {"email": email, "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get(email=email).is_confirmed


def test_erasure_finds_an_address_that_was_given_up():
    (browser := OnPages()).sign_in((user := confirmed_user("was@example.com")).email)
    browser.give_password_again()
    browser.change_email("is@example.com")
    browser.confirm(code_for("is@example.com"))
    LogEntry.objects.create(user=user, action_flag=2, change_message="Wrote to was@example.com.")
    erase_customer(user.pk)
    assert "was@" not in str(list(LogEntry.objects.values()))
