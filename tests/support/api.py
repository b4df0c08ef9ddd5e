"""Call the API through Django's test client."""

import uuid

from django.test import Client

from shop.demo.people import sign_in
from tests.support.selling import make_buyer


class Shopper(Client):
    def __init__(self):
        self.user = make_buyer()
        super().__init__(enforce_csrf_checks=True, headers={"X-Session-Token": sign_in([self.user])[0]})

    def order(self, body=None, *, key=None, sale="drop"):
        return self.post(
            f"/api/v1/sales/{sale}/orders",
            {"lines": [{"sku": "A", "quantity": 1}]} if body is None else body,
            content_type="application/json",
            headers={"Idempotency-Key": uuid.uuid4().hex if key is None else key},
        )


def problem(response):
    assert response["Content-Type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]
