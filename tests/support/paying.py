"""Pay through the real demo provider, with the test deciding when each webhook arrives."""

from contextlib import contextmanager

from django.test import Client

from deploy.local.ports import HOST, free_port
from shop.infra.outbox.delivery import deliver_due
from shop.orders.models import Address, Order
from shop.orders.steps import lapse_holds
from shop.payments.models import Payment
from shop.payments.starting import start_payment

from .gateway import DemoProvider, signed
from .selling import run_out_of_time

ADDRESS = {"name": "A Buyer", "line1": "1 High Street", "city": "Hanoi", "postal_code": "100000", "country": "VN"}


class Till:
    def __init__(self, provider):
        self.provider = provider

    def start(self, order):
        return Payment.objects.get(url=start_payment(order, Address(**ADDRESS)))

    def charge(self, payment):
        """The gateway takes the money, and the shop has not heard yet."""
        assert self.provider.pay(payment.url, webhook="never").is_redirect
        return payment

    def events(self, payment):
        return [event["body"] for event in self.provider.events(payment.reference)]

    def deliver(self, body, **signing):
        body, headers = signed(body, **signing)
        return Client().post("/webhooks/demo", body, content_type="application/json", headers=headers).status_code

    def tell(self, payment):
        assert self.deliver(self.events(payment)[-1]) == 200

    def pay(self, order):
        self.tell(payment := self.charge(self.start(order)))
        return payment

    def kept(self, order):
        """What the gateway holds for the order."""
        references = set(order.payments.values_list("reference", flat=True))
        charges = [charge for charge in self.provider.charges() if charge["reference"] in references]
        return sum(charge["amount"] - charge["refunded"] for charge in charges if charge["state"] == "paid")


def lapse(order):
    run_out_of_time(order)
    lapse_holds(Order.objects.all())


def state_of(order):
    """After the outbox has done its work."""
    deliver_due()
    return Order.objects.values_list("status", "payment_status").get(id=order.id)


@contextmanager
def running_till(folder, settings):
    """Starts a provider on the records in `folder`, and points pytest-django's `settings` at it."""
    with DemoProvider(folder, webhook_url=f"http://{HOST}:{free_port()}/") as provider:
        provider.behave(webhook="never")
        for name, value in provider.settings.items():
            setattr(settings, name, value)
        yield Till(provider)
