"""Addresses that can be delivered to, and a buyer with a hold."""

from shop.orders.models import Order
from shop.payments.models import Payment
from tests.support.api import Shopper
from tests.support.selling import buy


def _at(country, city, region, postal_code):
    street = {"name": "A Buyer", "line1": "1 High Street"}
    return street | {"city": city, "region": region, "postal_code": postal_code, "country": country}


TEXAS = _at("US", "Austin", "TX", "78701")
OREGON = _at("US", "Portland", "OR", "97201")
SYDNEY = _at("AU", "Sydney", "NSW", "2000")
QUEBEC = _at("CA", "Montréal", "QC", "H3Z 2Y7")
ALBERTA = _at("CA", "Calgary", "AB", "T2P 1J9")
LEEDS = _at("GB", "Leeds", "", "LS1 1AA")
BERLIN = _at("DE", "Berlin", "", "10115")


class Buyer:
    def __init__(self, quantities=1, *, sale="drop", client=None):
        self.client = client or Shopper()
        self.order = buy(self.client.user, quantities, sale=sale)

    def post(self, action, **body):
        return self.client.post(f"/api/v1/orders/{self.order.id}/{action}", body, content_type="application/json")

    def start(self, address=TEXAS, **body):
        return self.post("payments", address=address, **body)

    def page(self, address=TEXAS, **body):
        """The payment that they are sent to."""
        answer = self.start(address, **body)
        assert answer.status_code == 200, answer.text
        return Payment.objects.get(url=answer.json()["url"])

    def pay(self, till, address=TEXAS, **body):
        till.tell(till.charge(self.page(address, **body)))
        return self

    def figures(self, *names):
        order = self.client.get(f"/api/v1/orders/{self.order.id}").json()
        return tuple(order[name] for name in names or ("shipping_fee", "discount", "tax", "total"))

    def stored(self):
        return Order.objects.get(id=self.order.id)
