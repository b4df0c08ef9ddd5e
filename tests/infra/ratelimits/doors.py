"""Every way to name an email and a password."""

import json

from django.test import Client

API = "/api/auth/app/v1/auth"
EMAIL, PASSWORD = "kim@example.com", "a long password"


def _form(path, email_field, password_field):
    def send(email=EMAIL, password="wrong", address="198.51.100.1"):
        return Client(REMOTE_ADDR=address).post(path, {email_field: email, password_field: password})

    return send


def _api(path):
    def send(email=EMAIL, password="wrong", address="198.51.100.1", method="POST", kind="application/json"):
        body = json.dumps({"email": email, "password": password})
        return Client(REMOTE_ADDR=address).generic(method, f"{API}/{path}", body, kind)

    return send


page_sign_in, api_sign_in = _form("/accounts/login/", "login", "password"), _api("login")
admin_sign_in = _form("/admin/login/", "username", "password")
page_sign_up, api_sign_up = _form("/accounts/signup/", "email", "password1"), _api("signup")
page_reset, api_reset = _form("/accounts/password/reset/", "email", "unused"), _api("password/request")

DOORS = {
    "sign_in": [page_sign_in, api_sign_in, admin_sign_in],
    "sign_up": [page_sign_up, api_sign_up],
    "code": [_form("/accounts/login/code/", "email", "unused"), _api("code/request")],
    "reset": [page_reset, api_reset],
}


def refused(response, status=429, code="rate_limited"):
    """Whether it is that refusal, which must then be in the right form."""
    if response.status_code != status:
        return False
    assert int(response["Retry-After"]) > 0
    if response.request["PATH_INFO"].startswith("/api/"):
        assert (response["Content-Type"], response.json()["code"]) == ("application/problem+json", code)
    else:
        assert response["Content-Type"].startswith("text/html")
        assert "Try again in" in response.text
    return True
