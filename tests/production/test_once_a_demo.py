"""The real shop's database and Redis have served a demo, with the same SECRET_KEY."""

import json

import pytest

from tests.support.gateway import signed

BE_A_DEMO = """
import json
from django.test import Client
from shop.demo import PASSWORD
from shop.demo.people import create_people, sign_in

[token] = sign_in(create_people(["merchant@example.com"], is_staff=True, is_superuser=True))
login = {"email": "merchant@example.com", "password": PASSWORD}
client = Client(headers={"Host": "localhost"})
by_token = client.get("/api/v1/orders", headers={"X-Session-Token": token})
by_password = client.post("/api/auth/app/v1/auth/login", login, "application/json")
print(json.dumps({"token": token, "login": login, "worked": [by_token.status_code, by_password.status_code]}))
"""


@pytest.fixture(scope="module")
def demo(shop):
    left_behind = json.loads(shop.python(BE_A_DEMO, DEMO_MODE="on").splitlines()[-1])
    assert left_behind["worked"] == [200, 200]  # The control.
    return left_behind


def test_the_demos_password_signs_nobody_in(shop, demo):
    answer = shop.visitor().post(f"{shop.url}/api/auth/app/v1/auth/login", json=demo["login"], timeout=40)
    assert answer.json()["errors"][0]["code"] == "email_password_mismatch"


def test_the_demos_sessions_are_over(shop, demo):
    browser = shop.visitor()
    answer = browser.get(f"{shop.url}/api/v1/orders", headers={"X-Session-Token": demo["token"]}, timeout=40)
    assert answer.status_code == 401
    assert "/login/" in browser.get(f"{shop.url}/admin/", cookies={"sessionid": demo["token"]}, timeout=40).url


def test_no_page_offers_the_demos_sign_ins(shop, demo):
    for path in ("/", "/accounts/login/", "/admin/login/"):
        page = shop.visitor().get(shop.url + path, timeout=40)
        assert page.ok
        assert "@example.com" not in page.text


def test_the_demo_gateways_webhook_is_not_there(shop):
    body, headers = signed("{}")
    assert shop.visitor().post(f"{shop.url}/webhooks/demo", body, headers=headers, timeout=40).status_code == 404
