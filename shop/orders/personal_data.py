from collections.abc import Iterable
from typing import Any

from django.db.models import CharField
from django.db.models.functions import Cast
from django.forms import model_to_dict
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.accounts.personal_data import PersonalData, Traces

from .models import Address, Order, Status
from .steps import orders_of


class Orders(PersonalData):
    def export(self) -> dict[str, Any]:
        return {"orders": [_exported(order) for order in orders_of(self.user.pk).select_related("address")]}

    def outbox_keys(self) -> Iterable[str]:
        ids = self.user.orders.values_list("id", flat=True)
        return [f"{step}:{order_id}" for order_id in ids for step in ("paid", "shipped")]

    def reasons_to_wait(self) -> Iterable[str]:
        for order in self.user.orders.filter(status=Status.PAID):
            yield _("Order %(number)s is still to be shipped or refunded.") % {"number": order.number}

    def erase(self, traces: Traces) -> None:
        orders = Order.objects.filter(customer=self.user)
        # A hold lapses now. Its units come back as any lapsed hold's do, so that no stock row is locked here.
        orders.still_held().update(expires_at=timezone.now())
        orders.update(idempotency_key=Cast("id", CharField()))  # The client chose its text.
        orders.update(tracking_number="", tracking_url="")  # The carrier's page shows the address.
        Address.objects.filter(order__customer=self.user).delete()


def _exported(order: Order) -> dict[str, Any]:
    address = getattr(order, "address", None)
    return {
        "id": order.id,
        **model_to_dict(order, exclude=["customer", "limit", "restocked", "flat_shipping_fee", "stored_adjustments"]),
        "adjustments": [line._asdict() for line in order.sum_lines],
        "sale": order.sale.name,
        "status": order.current_status,
        "lines": [model_to_dict(line, fields=["sku", "name", "price", "quantity"]) for line in order.lines.all()],
        "address": address and model_to_dict(address, exclude=["order"]),
    }
