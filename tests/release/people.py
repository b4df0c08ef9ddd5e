"""Those who use a stored shop, before it is dumped and after."""

import uuid

from django.test import Client

from shop.demo.people import sign_in
from tests.support.people import confirmed_user

PASSWORD = "a password for a dump"


class Customer(Client):
    """A client of the API."""

    def __init__(self, token):
        super().__init__(headers={"X-Session-Token": token})
        self.token = token

    @classmethod
    def named(cls, name):
        user = confirmed_user(f"{name}@example.com", None)
        customer = cls(sign_in([user])[0])
        customer.user = user
        return customer

    def read(self, path):
        answer = self.get(f"/api/v1/{path}")
        assert answer.status_code == 200, answer.text
        return answer.json()

    def send(self, path, **body):
        return self.post(f"/api/v1/{path}", body, "application/json", headers={"Idempotency-Key": uuid.uuid4().hex})

    def do(self, path, **body):
        answer = self.send(path, **body)
        assert answer.status_code in {200, 201}, answer.text
        return answer.json()

    def order(self, sale, sku):
        return self.send(f"sales/{sale}/orders", lines=[{"sku": sku, "quantity": 1}])


def browser_with(cookie):
    browser = Client()
    browser.cookies["sessionid"] = cookie
    return browser
