"""Pay through the Stripe stand-in, with the test deciding when its webhooks arrive."""

from django.test import Client

from shop.infra.outbox.delivery import deliver_due
from shop.orders.models import Address
from shop.payments.models import Payment
from shop.payments.starting import start_payment

from .paying import ADDRESS
from .stripe_stand_in import StripeStandIn


class StripeTill(StripeStandIn):
    told = 0

    def start(self, order, **options):
        return Payment.objects.get(url=start_payment(order, Address(**ADDRESS), **options))

    def take(self, order, **options):
        payment = self.start(order, **options)
        self.pay(payment.url)
        self.tell()
        return payment

    def deliver(self, event):
        body, headers = self.signed(event)
        return Client().post("/webhooks/stripe", body, "application/json", headers=headers).status_code

    def tell(self):
        """Deliver the new events and run the outbox, until neither has more."""
        deliver_due()
        while events := self.account.events[self.told :]:
            self.told += len(events)
            assert {self.deliver(event) for event in events} == {200}
            deliver_due()

    def replay(self):
        """Every event again, newest first, as if none had come before."""
        for number, event in enumerate(reversed(self.account.events[:])):
            assert self.deliver(event | {"id": f"{event['id']}_{self.told}_{number}"}) == 200
        self.tell()
