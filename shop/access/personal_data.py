from typing import Any

from django.db.models import F

from shop.accounts.personal_data import PersonalData, Traces
from shop.sales.models import Sale

from .inviting import mailboxes
from .models import Grant, Invitation


class Access(PersonalData):
    """A code that they used stays used."""

    def export(self) -> dict[str, Any]:
        known = Sale.objects.published()  # An invitation must not give a draft away.
        grants = Grant.objects.filter(customer=self.user, sale__in=known)
        own = mailboxes([self.user.email] if self.user.is_confirmed else [])
        invitations = Invitation.objects.to(own).filter(sale__in=known)
        return {
            "access_codes": list(grants.values(sale_name=F("sale__name"), given_at=F("created_at"))),
            "invitations": list(invitations.values("email", sale_name=F("sale__name"))),
        }

    def erase(self, traces: Traces) -> None:
        Grant.objects.filter(customer=self.user).delete()
        Invitation.objects.to(mailboxes(traces.emails)).delete()
