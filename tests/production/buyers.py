"""A shopper's program, through NGINX and over TLS."""

import re
import uuid

import psycopg

from tests.support.paying import ADDRESS
from tests.support.people import CODE


class Buyer:
    def __init__(self, shop):
        self.shop, self.session, self.email = shop, shop.visitor(), f"{uuid.uuid4().hex}@example.com"
        answer = self.call("POST", "auth/app/v1/auth/code/request", {"email": self.email})
        assert answer.status_code == 401, answer.text
        self.session.headers["X-Session-Token"] = answer.json()["meta"]["session_token"]

    def call(self, method, path, body=None):
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        return self.session.request(method, f"{self.shop.url}/api/{path}", json=body, headers=headers, timeout=40)

    def verified(self):
        """The code is read from the outbox, so no worker may be running."""
        with psycopg.connect(self.shop.settings["DATABASE_URL"]) as connection:
            query = "SELECT arguments->>'text' FROM outbox_outboxmessage WHERE arguments->'to' ? %s"
            return self.type_code(connection.execute(query, [self.email]).fetchone()[0])

    def type_code(self, mail):
        answer = self.call("POST", "auth/app/v1/auth/code/confirm", {"code": re.search(CODE, mail)[0]})
        assert answer.ok, answer.text
        self.session.headers["X-Session-Token"] = answer.json()["meta"]["session_token"]
        return self

    def order(self):
        answer = self.call("POST", "v1/sales/drop/orders", {"lines": [{"sku": "A", "quantity": 1}]})
        assert answer.status_code == 201, answer.text
        self.order_id = answer.json()["id"]
        return self

    def start_paying(self):
        answer = self.call("POST", f"v1/orders/{self.order_id}/payments", {"address": ADDRESS})
        assert answer.ok, answer.text
        self.page = answer.json()["url"]
        return self

    def pay(self):
        stripe = self.shop.stripe
        stripe.pay(self.page)
        body, headers = stripe.signed(stripe.account.events[-1])
        answer = self.shop.visitor().post(f"{self.shop.url}/webhooks/stripe", body, headers=headers, timeout=40)
        assert answer.status_code == 200, answer.text
        return self

    @property
    def status(self):
        return self.call("GET", f"v1/orders/{self.order_id}").json().get("status")


def see_the_picture(shop):
    """The sale's page must name it under MEDIA_URL."""
    page = shop.visitor().get(f"{shop.url}/sales/drop/", timeout=40).text
    found = re.search(rf'src="({re.escape(shop.settings["MEDIA_URL"])}[^"]+)"', page)
    return found and shop.visitor().get(found[1], timeout=40)
