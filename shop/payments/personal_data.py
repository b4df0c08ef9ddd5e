from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from shop.accounts.personal_data import PersonalData, Traces

from .models import Payment, State


class Payments(PersonalData):
    def export(self) -> dict[str, Any]:
        fields = ["order", "gateway", "reference", "email", "amount", "currency", "state", "created_at"]
        return {"payments": list(self._payments().order_by("created_at").values(*fields))}

    def emails(self) -> Iterable[str]:
        return self._payments().values_list("email", flat=True)

    def outbox_keys(self) -> Iterable[str]:
        return [f"refunded:{payment_id}" for payment_id in self._payments().values_list("id", flat=True)]

    def reasons_to_wait(self) -> Iterable[str]:
        for payment in self._payments().filter(state=State.REFUNDING).select_related("order"):
            yield _("Order %(number)s is still to be refunded.") % {"number": payment.order.number}

    def erase(self, traces: Traces) -> None:
        self._payments().update(email="", url="")  # The gateway's page shows the address.

    def _payments(self) -> QuerySet[Payment]:
        return Payment.objects.filter(order__customer=self.user)
