import html
import re
from urllib.parse import quote

import pytest

from tests.support.people import OTHER_PASSWORD, PASSWORD, OnPages, code_for, confirmed_user, link_for

pytestmark = pytest.mark.django_db(transaction=True)

KIM, BUY = "kim@example.com", "/sales/drop/buy/?sku=A&units=2"
BACK = f"?next={quote(BUY, safe='')}"


def test_a_reset_from_the_sign_in_page_works_once_and_leads_back_to_the_purchase_on_another_device():
    buyer, browser = confirmed_user(KIM), OnPages()
    forgot = re.search(r'href="([^"]+)">Forgot', browser.get(f"/accounts/login/{BACK}").text)[1]
    assert "Check your mail" in browser.post(html.unescape(forgot), {"email": KIM}, follow=True).text

    link = link_for(KIM, "reset/key")
    assert OnPages().reset(link).url == BUY
    buyer.refresh_from_db()
    assert buyer.check_password(OTHER_PASSWORD)
    assert "has been used" in browser.get(link, follow=True).text


@pytest.mark.parametrize("start", ["login/code", "signup"])
def test_the_purchase_is_not_forgotten_after_three_wrong_codes_or_a_resend(start):
    browser, form = OnPages(), {"email": KIM, "password1": PASSWORD}
    typing = browser.post(f"/accounts/{start}/{BACK}", form).url
    sent_back = [browser.post(typing, {"code": "wrong"}) for _ in range(3)][-1].url
    assert sent_back.endswith(BACK)

    typing = browser.post(f"/accounts/{start}/{BACK}", form).url
    assert "sent a new code" in browser.post(typing, {"action": "resend"}, follow=True).text
    assert browser.post(typing, {"code": code_for(KIM)}).url == BUY


@pytest.mark.parametrize(("start", "has_account"), [("signup", True), ("password/reset", False)])
def test_mail_that_has_no_code_leads_back_too(start, has_account):
    if has_account:
        confirmed_user(KIM)
    OnPages().post(f"/accounts/{start}/{BACK}", {"email": KIM})
    assert link_for(KIM, "login") == f"/accounts/login/{BACK}"


@pytest.mark.parametrize("elsewhere", ["https://other.example/", "//other.example/", "//["])
def test_no_mail_or_page_leads_to_another_site(elsewhere):
    confirmed_user(KIM)
    response = OnPages().post("/accounts/password/reset/", {"email": KIM, "next": elsewhere})
    assert "?" not in response.url + link_for(KIM, "reset/key")


@pytest.mark.parametrize(
    "path",
    [
        *("email/", "password/change/", "password/set/", "reauthenticate/", "reauthenticate/code/", "logout/"),
        *("inactive/", "confirm-email/x/", "data/", "erase/", "2fa/", "2fa/totp/activate/"),
    ],
)
def test_every_account_page_has_the_shops_look_and_a_vietnamese_heading(path):
    confirmed_user(KIM)
    (browser := OnPages()).sign_in(KIM)
    browser.give_password_again()
    page = browser.get(f"/accounts/{path}", headers={"Accept-Language": "vi"}, follow=True).text
    assert "storefront/frame.css" in page
    assert not re.search(r"<h1>(.*?)</h1>", page, re.DOTALL)[1].isascii()
