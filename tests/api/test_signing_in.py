import pytest
from django.test import Client

from shop.accounts.models import User
from tests.support.api import problem
from tests.support.selling import make_buyer, make_sale, verify_email

pytestmark = pytest.mark.django_db(transaction=True)

ORDER = {"path": "/api/v1/sales/drop/orders", "data": {"lines": [{"sku": "A", "quantity": 1}]}}


def order(client, **headers):
    return client.post(**ORDER, content_type="application/json", headers={"Idempotency-Key": "k", **headers})


@pytest.mark.parametrize("token", ["", "x", "a" * 32, "é \t" * 500])
def test_a_stranger_gets_401(token):
    client = Client(enforce_csrf_checks=True, headers={"X-Session-Token": token})
    assert problem(order(client)) == problem(client.get("/api/v1/orders")) == (401, "not_signed_in")


def test_a_cookie_needs_its_csrf_token():
    make_sale(stock=1)
    client = Client(enforce_csrf_checks=True)
    client.get("/accounts/login/")
    client.force_login(make_buyer())
    assert problem(order(client)) == (403, "csrf_failed")
    assert order(client, **{"X-CSRFToken": client.cookies["csrftoken"].value}).status_code == 201


def test_an_email_and_password_give_a_token_until_the_password_changes():
    make_sale(stock=1)
    user = verify_email(User.objects.create_user("Buyer@Example.com", "a long password"))
    credentials = {"email": "BUYER@example.com", "password": "a long password"}
    reply = Client().post("/api/auth/app/v1/auth/login", credentials, content_type="application/json")
    client = Client(enforce_csrf_checks=True, headers={"X-Session-Token": reply.json()["meta"]["session_token"]})
    assert order(client).status_code == 201

    user.set_password("another long password")
    user.save()
    assert problem(client.get("/api/v1/orders")) == (401, "not_signed_in")
