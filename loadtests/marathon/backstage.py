"""Set-up, and the steps that staff take on the sale's long form. They call the shop's code in this process."""

import io
import threading
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django.core.management import call_command
from django.db import DatabaseError, InterfaceError, connection, transaction
from redis import RedisError

from shop.accounts.models import User
from shop.dashboard.control.steps import announce_change
from shop.dashboard.offering import take_out
from shop.demo.people import create_people, sign_in
from shop.entries.models import State
from shop.inventory.models import Stock
from shop.orders.events import Kind
from shop.orders.models import Order
from shop.sales.models import Offer, Sale
from shop.warehouse.models import Webhook

from .history import History
from .plans import Plan

RAFFLE_SECONDS, QUEUE_RATE, TURN_SECONDS = 8, 3, 30


class Backstage:
    """Each step can be repeated, since the servers may be down."""

    def __init__(self, history: History, *, webhook_url: str) -> None:
        self.history, self.one_at_a_time = history, threading.Lock()
        Webhook.objects.create(url=webhook_url, events=list(Kind))
        [self.owner] = create_people(["marathon@example.com"], is_staff=True, is_superuser=True)
        self.keys = {role: _command("api_key", f"--role={role}").strip() for role in ("Refunds", "Fulfilment")}

    def patiently[T](self, step: Callable[[], T]) -> T:
        while True:
            with self.one_at_a_time:
                try:
                    return step()
                except (DatabaseError, InterfaceError, RedisError):
                    pass
                finally:
                    connection.close()
            self.history.pause(1)

    def open_sale(self, plan: Plan) -> dict[str, Any]:
        def make() -> dict[str, Any]:
            with transaction.atomic():
                if not Sale.objects.filter(slug=plan.slug).exists():
                    create_people(plan.people)
                    _command("demo_sale", *_options(plan))
                    Sale.objects.filter(slug=plan.slug).update(name=f"{plan.slug} {plan.strategy}")
            sale = Sale.objects.get(slug=plan.slug)
            return {
                "id": sale.pk,
                "offers": dict(sale.offers.values_list("variant__sku", "id")),
                "codes": list(sale.access_codes.order_by("code").values_list("code", flat=True)),
                "tokens": sign_in([User.objects.get(email=email) for email in plan.people]),
            }

        return self.patiently(make)  # One step, or a raffle's entries could close while other sales are made.

    def owners_session(self) -> str:
        return self.patiently(lambda: sign_in([self.owner])[0])

    def rename(self, sale_id: int, slug: str) -> None:
        @transaction.atomic
        def step() -> None:
            sale = Sale.objects.get(pk=sale_id)
            before, sale.slug = sale.slug, slug
            sale.save(update_fields=["slug"])
            for each in (before, slug):
                announce_change(each)

        self.patiently(step)

    def withdraw(self, offer_id: int) -> None:
        @transaction.atomic
        def step() -> None:
            if offer := Offer.objects.on_sale().filter(pk=offer_id).first():
                take_out(offer, by=self.owner)
                announce_change(offer.sale.slug)

        self.patiently(step)

    def is_still(self, sale_id: int) -> bool:
        """Whether no hold is running, no unit is on its way to a line, and nothing is yet to be drawn."""
        held = Order.objects.still_held().filter(sale=sale_id)
        for_a_line = Stock.objects.filter(offer__sale=sale_id, held__gt=0, waiting__gt=0)
        undrawn = Sale.objects.filter(pk=sale_id, entries__state=State.ENTERED)
        return self.patiently(lambda: not any(each.exists() for each in (undrawn, held, for_a_line)))


def _options(plan: Plan) -> list[str]:
    options = [f"--slug={plan.slug}", f"--offers={len(plan.skus)}", f"--stock={plan.stock}", f"--limit={plan.limit}"]
    options += [f"--hold={plan.hold}", f"--price={Decimal(plan.price) / 100}"]
    options += [f"--discount=SAVE:{plan.discount}:{plan.discount_uses}"]
    options += [f"--shipping={country}:{Decimal(fee) / 100}" for country, fee in plan.shipping.items()]
    options += [f"--tax={country}:{percent}" for country, percent in plan.tax.items()]
    options += [f"--access-codes={plan.access_codes}"] if plan.access_codes else []
    kinds = {
        "queue": [f"--queue-rate={QUEUE_RATE}", f"--turn={TURN_SECONDS}"],
        "raffle": [f"--raffle={RAFFLE_SECONDS}"],
        "waitlist": ["--waitlist"],
    }
    return options + kinds.get(plan.kind, [])


def _command(*arguments: str) -> str:
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()
