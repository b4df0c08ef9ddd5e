from typing import Any

from django.db.models import F

from shop.accounts.personal_data import PersonalData, Traces


class Entries(PersonalData):
    def export(self) -> dict[str, Any]:
        entries = self.user.entries.order_by("id").values(
            *("created_at", "ticket", "place", "state", "order"),
            sale_name=F("sale__name"),
            sku=F("offer__variant__sku"),
        )
        reminders = self.user.reminders.order_by("id").values("created_at", "mailed_for", sale_name=F("sale__name"))
        return {"entries": list(entries), "reminders": list(reminders)}

    def erase(self, traces: Traces) -> None:
        """An entry names only the account, and a draw's list may have it. It is passed over when its turn comes."""
        self.user.reminders.all().delete()
