import pytest
from django.contrib.auth import hashers

from shop.accounts import forms
from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due
from tests.support.people import OTHER_PASSWORD, PASSWORD, OnPages, code_for, confirmed_user, link_for, mail_to
from tests.support.racing import meanwhile, race

pytestmark = pytest.mark.django_db(transaction=True)

KIM = "kim@example.com"


def test_signing_up_does_not_wait_for_the_mail_server(client, mailoutbox):
    assert client.post("/accounts/signup/", {"email": KIM, "password1": PASSWORD}).status_code == 302
    assert mailoutbox == []
    deliver_due()
    [mail] = mailoutbox
    assert (mail.to, "Doorbuster" in mail.body, code_for(KIM) in mail.subject) == ([KIM], True, True)


def test_a_code_makes_an_account_and_later_opens_the_same_one_with_no_password_hashed(person, monkeypatch):
    monkeypatch.setattr(hashers, "get_hasher", None)
    for _ in range(2):
        (browser := person()).sign_in_by_code(KIM)
        assert browser.account == KIM
    user = User.objects.get()
    assert (user.is_confirmed, user.has_usable_password()) == (True, False)


@pytest.mark.parametrize("password", [PASSWORD, ""])
def test_a_sign_up_has_no_session_and_no_password_until_its_code_is_typed(person, password):
    (browser := person()).sign_up(KIM, password)
    assert (browser.account, User.objects.get().has_usable_password()) == (None, False)

    browser.confirm(code_for(KIM).lower().replace("-", " "))

    (later := person()).sign_in(KIM)
    assert (browser.account, later.account) == (KIM, KIM if password else None)


def test_a_code_works_only_where_it_was_asked_for_and_not_after_three_wrong_ones(person):
    (browser := person()).ask_for_code(KIM)
    code = code_for(KIM)
    (other := person()).ask_for_code(KIM)
    other.type_code(code)
    for tried in ("BBBB-BBBB", "", "é", code):
        browser.type_code(tried)
    assert (browser.account, other.account) == (None, None)


@pytest.mark.parametrize("strangers_turn", ["before", "meanwhile"])
def test_a_stranger_who_signs_up_with_an_address_neither_blocks_nor_shares_it(person, strangers_turn):
    stranger, owner = person(), person()
    if strangers_turn == "before":
        stranger.sign_up(KIM, OTHER_PASSWORD)
    owner.sign_up(KIM)
    code = code_for(KIM)
    if strangers_turn == "meanwhile":
        stranger.sign_up(KIM, OTHER_PASSWORD)

    owner.confirm(code)

    (again := person()).sign_in(KIM, OTHER_PASSWORD)
    assert (owner.account, stranger.account, again.account) == (KIM, None, None)
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize("way", ["code", "sign-up", "reset"])
def test_the_owner_of_an_address_shuts_out_whoever_stored_an_unconfirmed_account_under_it(person, way):
    User.objects.create_user(KIM).emails.create(email=KIM, primary=True)
    User.objects.update(password=hashers.make_password("the stranger's own"))
    (stranger := person()).sign_in(KIM, "the stranger's own")
    assert stranger.account == KIM

    owner = person()
    if way == "code":
        owner.sign_in_by_code(KIM)
    elif way == "sign-up":
        owner.sign_up(KIM)
        owner.confirm(code_for(KIM))
    else:
        owner.ask_for_reset(KIM)
        owner.reset(link_for(KIM, "reset/key"))

    user = User.objects.get()
    assert (owner.account, stranger.account) == (KIM, None)
    assert (user.is_confirmed, user.check_password("the stranger's own")) == (True, False)


def test_signing_up_with_a_confirmed_address_looks_the_same_and_changes_nothing(person):
    confirmed_user(KIM)
    known, new = ((person().sign_up(email, OTHER_PASSWORD)) for email in (KIM, "new@example.com"))
    assert (known.status_code, known.get("Location")) == (new.status_code, new.get("Location"))
    assert "already" in mail_to(KIM)[-1].subject
    assert User.objects.get(email=KIM).check_password(PASSWORD)


def test_a_strangers_sign_up_is_not_let_in_by_the_owner_confirming_at_that_instant(person, monkeypatch):
    (owner := person()).sign_up(KIM)
    code, stranger = code_for(KIM), person()
    meanwhile(monkeypatch, forms.TakesOverUnconfirmed, "try_save", lambda: owner.confirm(code), after=True)
    stranger.sign_up(KIM, OTHER_PASSWORD)
    assert (owner.account, stranger.account) == (KIM, None)


@pytest.mark.parametrize("step", ["sign_up", "ask_for_code"])
def test_two_at_once_make_one_account_and_no_error(person, step):
    answers = race([lambda: getattr(person(), step)(KIM).status_code] * 4)
    assert set(answers) == {302 if person is OnPages else 401}
    assert User.objects.get().emails.count() == 1


def test_a_second_sign_up_whose_code_comes_too_late_is_no_error_and_sets_no_password(person):
    first, second = person(), person()
    second.sign_up(KIM, OTHER_PASSWORD)
    late = code_for(KIM)
    first.sign_up(KIM)
    first.confirm(code_for(KIM))
    assert second.confirm(late).status_code in {302, 409}
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/login/code/"])
@pytest.mark.parametrize("email", ["a" * 300 + "@example.com", "a@" + "İ" * 50 + ".com"], ids=["long", "bad domain"])
def test_an_address_that_cannot_be_stored_or_mailed_is_refused_beside_its_field(client, path, email):
    response = client.post(path, {"email": email, "password1": PASSWORD})
    assert (list(response.context["form"].errors), User.objects.count()) == (["email"], 0)


def test_a_shop_that_is_closed_to_sign_ups_makes_no_account_for_a_code(person, settings):
    settings.ACCOUNT_SIGNUP_ENABLED = False
    person().ask_for_code(KIM)
    assert not User.objects.exists()


def test_half_a_character_in_a_password_is_a_bad_request(client):
    body = r'{"email": "a@example.com", "password": "\ud800"}'
    assert client.post("/api/auth/app/v1/auth/login", body, "application/json").status_code == 400
