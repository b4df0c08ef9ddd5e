from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from shop.accounts.personal_data import PersonalData, Traces

from .models import Payment, Refund, RefundState, State


class Payments(PersonalData):
    def export(self) -> dict[str, Any]:
        fields = ["order", "gateway", "reference", "email", "amount", "currency", "state", "created_at"]
        return {
            "payments": list(self._payments().order_by("created_at").values(*fields, "dispute", "charged_back")),
            "refunds": list(self._refunds().values("order", "amount", "tax", "reason", "state", "created_at")),
        }

    def emails(self) -> Iterable[str]:
        return self._payments().values_list("email", flat=True)

    def outbox_keys(self) -> Iterable[str]:
        ids = {*self._payments().values_list("id", flat=True), *self._refunds().values_list("id", flat=True)}
        return [f"{kind}:{each}" for each in ids for kind in ("refunded", "refund-failed")]

    def reasons_to_wait(self) -> Iterable[str]:
        owed = Q(state=State.REFUNDING) | Q(refunds__state=RefundState.OWED)
        for payment in self._payments().filter(owed).distinct().select_related("order"):
            yield _("Order %(number)s is still to be refunded.") % {"number": payment.order.number}

    def erase(self, traces: Traces) -> None:
        self._payments().update(email="", url="", lines=None)  # The gateway's page shows the address.

    def _payments(self) -> QuerySet[Payment]:
        return Payment.objects.filter(order__customer=self.user)

    def _refunds(self) -> QuerySet[Refund]:
        return Refund.objects.filter(order__customer=self.user)
