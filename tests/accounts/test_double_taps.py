import re

import pytest
from django.test import Client

from shop.accounts.models import User
from tests.support.forms import form_of
from tests.support.people import PASSWORD, OnPages, code_for, mail_to
from tests.support.racing import race

pytestmark = pytest.mark.django_db(transaction=True)

KIM = "kim@example.com"


def tap_twice(browser, path, *, at_once, site="same-origin", **fields):
    """As a browser does, it drops the first answer with its cookies. Returns the second."""
    fields = form_of(browser.get(path)) | fields
    fields.pop("action", None)  # On django-allauth's own page, a second form asks for a new code.
    body = "&".join(f"{name}={value}" for name, value in fields.items())
    first = Client()
    first.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    options = {"content_type": "application/x-www-form-urlencoded", "headers": {"Sec-Fetch-Site": site}}
    taps = [lambda client=client: client.post(path, body, **options) for client in (first, browser)]
    return race(taps)[1] if at_once else [tap() for tap in taps][1]


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/login/code/"])
def test_double_taps_send_one_code_and_sign_in(path, at_once):
    browser = OnPages(enforce_csrf_checks=True)
    asked = tap_twice(browser, f"{path}?next=/health/", at_once=at_once, email=KIM, password1=PASSWORD)
    assert len(mail_to(KIM)) == 1
    assert asked.url.endswith("?next=%2Fhealth%2F")
    assert tap_twice(browser, asked.url, at_once=at_once, code=code_for(KIM), next="/health/").url == "/health/"
    assert (browser.account, User.objects.count()) == (KIM, 1)


def test_control_another_sites_form_is_not_given_the_first_answer():
    (browser := OnPages()).ask_for_code(KIM)
    second = tap_twice(browser, "/accounts/login/code/confirm/", at_once=False, site="cross-site", code=code_for(KIM))
    assert re.match("/accounts/login/", second.url)
    assert browser.account is None
