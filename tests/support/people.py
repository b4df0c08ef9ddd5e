"""Someone who signs up and in, through the pages or through the account API, and the mail that they get."""

import re
import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core import mail
from django.test import Client

from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due

PASSWORD, OTHER_PASSWORD = "a long password", "another long phrase"
CODE = r"\b[A-Z]{4}-[A-Z]{4}\b"
API = "/api/auth/app/v1"


def confirmed_user(email, password=PASSWORD, **rights):
    user = User.objects.create_user(email, password, **rights)
    user.vouch_for_email()
    return user


def mail_to(email):
    deliver_due()
    return [each for each in mail.outbox if email in each.to]


def code_for(email):
    return re.search(CODE, mail_to(email)[-1].body)[0]


def link_for(email, part):
    """The newest that has the part in its path, or None."""
    links = re.findall(rf"/accounts/\S*{part}\S*", " ".join(each.body for each in mail_to(email)))
    return links[-1] if links else None


def totp(secret, *, steps_ahead=0):
    """A code works once, so a second one within half a minute comes from a clock that is ahead."""
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))


class OnPages(Client):
    def sign_up(self, email, password=PASSWORD):
        return self.post("/accounts/signup/", {"email": email, "password1": password})

    def confirm(self, code):
        return self.post("/accounts/confirm-email/", {"code": code})

    def ask_for_code(self, email):
        return self.post("/accounts/login/code/", {"email": email})

    def type_code(self, code):
        return self.post("/accounts/login/code/confirm/", {"code": code})

    def sign_in(self, email, password=PASSWORD):
        return self.post("/accounts/login/", {"login": email, "password": password})

    def ask_for_reset(self, email):
        return self.post("/accounts/password/reset/", {"email": email})

    def reset(self, link, password=OTHER_PASSWORD):
        page = self.get(link)
        return self.post(page.url, {"password1": password, "password2": password}) if page.get("Location") else page

    def give_password_again(self, password=PASSWORD):
        return self.post("/accounts/reauthenticate/", {"password": password})

    def change_email(self, email):
        return self.post("/accounts/email/", {"email": email, "action_add": ""})

    def give_second_factor(self, code):
        return self.post("/accounts/2fa/authenticate/", {"code": code})

    def sign_in_by_code(self, email):
        self.ask_for_code(email)
        return self.type_code(code_for(email))

    @property
    def account(self):
        """The address that it is signed in as, or None."""
        user = self.get("/accounts/logout/").wsgi_request.user
        return user.email if user.is_authenticated else None


class OnApi(OnPages):
    def call(self, method, path, **body):
        options = {"data": body, "content_type": "application/json"} if body else {}
        response = getattr(self, method)(f"{API}/{path}", **options)
        if token := response.json().get("meta", {}).get("session_token"):
            self.defaults["HTTP_X_SESSION_TOKEN"] = token
        elif response.status_code == 410:
            del self.defaults["HTTP_X_SESSION_TOKEN"]
        return response

    def sign_up(self, email, password=PASSWORD):
        return self.call("post", "auth/signup", email=email, password=password)

    def confirm(self, code):
        return self.call("post", "auth/email/verify", key=code)

    def ask_for_code(self, email):
        return self.call("post", "auth/code/request", email=email)

    def type_code(self, code):
        return self.call("post", "auth/code/confirm", code=code)

    def sign_in(self, email, password=PASSWORD):
        return self.call("post", "auth/login", email=email, password=password)

    def ask_for_reset(self, email):
        return self.call("post", "auth/password/request", email=email)

    def reset(self, link, password=OTHER_PASSWORD):
        return self.call("post", "auth/password/reset", key=link.split("/")[-2], password=password)

    def give_password_again(self, password=PASSWORD):
        return self.call("post", "auth/reauthenticate", password=password)

    def change_email(self, email):
        return self.call("post", "account/email", email=email)

    def give_second_factor(self, code):
        return self.call("post", "auth/2fa/authenticate", code=code)

    @property
    def account(self):
        response = self.call("get", "auth/session")
        return response.json()["data"]["user"]["email"] if response.status_code == 200 else None


def opens(kind, email):
    """The accounts that whoever reads this mailbox gets into, by a reset or a code, as their ids."""
    by_reset, by_code = kind(), kind()
    by_reset.ask_for_reset(email)
    if link := link_for(email, "reset/key"):
        by_reset.reset(link)
    got_in = [by_reset.account]
    by_code.sign_in_by_code(email)
    return set(User.objects.filter(email__in=[*got_in, by_code.account]).values_list("pk", flat=True))
