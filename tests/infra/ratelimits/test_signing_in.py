import re

import pytest
from django.contrib.auth import user_logged_in
from django.core.cache import cache
from django.test import Client
from django.urls import resolve

from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due
from shop.infra.ratelimits.enforcing import enforce_limits
from shop.infra.redis import state_redis

from .doors import API, DOORS, EMAIL, PASSWORD, admin_sign_in, api_reset, api_sign_in, page_reset, page_sign_in, refused

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_refill")]


@pytest.fixture(autouse=True)
def customer():
    return User.objects.create_user(EMAIL, PASSWORD)


@pytest.mark.parametrize(("name", "tries"), [("sign_in", 10), ("sign_up", 10), ("code", 10), ("reset", 5)])
def test_pages_api_and_admin_share_one_allowance_and_refuse_with_no_sql(name, tries, django_assert_num_queries):
    doors = DOORS[name]
    assert not any(refused(doors[number % len(doors)]()) for number in range(tries))
    cache.clear()
    with django_assert_num_queries(0):
        assert all(refused(door(password=PASSWORD)) for door in doors)
    assert not any(refused(door("other@example.com")) for door in doors)


def test_another_spelling_method_or_content_type_is_no_way_round(set_limit):
    set_limit("sign_in", "1/h per email")
    page_sign_in()
    assert refused(page_sign_in(" KIM@Example.com\t"))
    assert refused(admin_sign_in("\N{FULLWIDTH LATIN SMALL LETTER K}im@example.com"))
    assert refused(api_sign_in(kind="application/x-www-form-urlencoded"))
    assert [api_sign_in(method=method).status_code for method in ("PUT", "HEAD", "OPTIONS")] == [429] * 3
    assert refused(Client().post("/accounts/login/", {"login": EMAIL, "email": "decoy@example.com"}))
    assert Client().get("/accounts/login/").status_code == 200


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"email": {"a": 1}}'])
def test_a_malformed_body_is_counted_and_left_to_the_view(body, set_limit):
    set_limit("sign_in", "1/h per email")
    assert [Client().generic("POST", f"{API}/login", body).status_code for _ in range(2)] == [400, 429]


def test_a_right_password_neither_uses_up_failures_nor_wipes_them():
    assert {api_sign_in().status_code for _ in range(9)} == {400}
    assert {api_sign_in(password=PASSWORD).status_code for _ in range(3)} == {200}
    assert {page_sign_in(password=PASSWORD).status_code for _ in range(3)} == {302}
    assert [refused(api_sign_in()) for _ in range(2)] == [False, True]


def test_a_stranger_at_one_address_cannot_lock_the_customer_out():
    assert sum(refused(api_sign_in(address="203.0.113.9")) for _ in range(35)) == 25
    assert api_sign_in(password=PASSWORD).status_code == 200


def test_guesses_from_many_addresses_are_stopped_and_a_reset_link_still_lets_the_customer_in(mailoutbox):
    assert sum(refused(api_sign_in(address=f"203.0.113.{number}")) for number in range(32)) == 2
    assert refused(page_sign_in(password=PASSWORD))

    page_reset()
    deliver_due()
    browser = Client()
    form = browser.get(re.search(r"/accounts/password/reset/key/\S+", mailoutbox[0].body)[0]).url
    browser.post(form, {"password1": "a new password", "password2": "a new password"})
    assert browser.get("/accounts/email/").status_code == 200


def test_500_shoppers_behind_one_address_may_sign_in_though_half_mistype_first(rf, customer):
    def attempt(number):
        """The limits' part of a sign-in. The views would take most of a minute."""
        request = rf.post("/accounts/login/", f"login={number}@example.com", "application/x-www-form-urlencoded")
        request.session = {}
        enforce_limits(request, resolve(request.path).view_name)
        return request

    for number in range(250):
        attempt(number)
    for number in range(500):
        user_logged_in.send(User, request=attempt(number), user=customer)
    assert api_sign_in(password=PASSWORD, address="127.0.0.1").status_code == 200

    for number in range(50):
        attempt(number)
    assert refused(api_sign_in(address="127.0.0.1"))


def test_a_forged_forwarded_for_gives_no_fresh_allowance(set_limit):
    set_limit("sign_in", "2/h per address")

    def refusals(peer):
        client = Client(REMOTE_ADDR=peer)
        return sum(refused(client.post("/accounts/login/", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}")) for n in range(5))

    assert (refusals("203.0.113.9"), refusals("10.0.0.3")) == (3, 0)


def test_a_stolen_session_cannot_guess_the_password(set_limit):
    set_limit("account", "2/h per account")
    User.objects.create_user("other@example.com", PASSWORD)
    tokens = [api_sign_in(email, PASSWORD).json()["meta"]["session_token"] for email in (EMAIL, "other@example.com")]
    thief, other = (Client(headers={"X-Session-Token": token}) for token in tokens)
    guess = {"path": f"{API}/reauthenticate", "data": {"password": "wrong"}, "content_type": "application/json"}
    assert [each.post(**guess).status_code for each in (thief, thief, thief, other)] == [400, 400, 429, 400]


def test_no_key_holds_an_email():
    api_reset()
    keys = state_redis().keys("ratelimit:*")
    assert len(keys) == 3
    assert not any(b"kim" in key or b"example" in key for key in keys)


def test_off_turns_off_ours_and_allauths(settings):
    settings.RATE_LIMITS = False
    assert {api_sign_in().json()["errors"][0]["code"] for _ in range(35)} == {"email_password_mismatch"}
    assert {api_reset().status_code for _ in range(7)} == {200}
    assert state_redis().keys("ratelimit:*") == []
