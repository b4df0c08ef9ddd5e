"""Download or erase all that the shop holds on a person."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from shop.infra.outbox.models import OutboxMessage

from .models import User
from .personal_data import PersonalData, Traces
from .sessions import end_sessions_soon


class MustWait(Exception):
    def __init__(self, reasons: list[str]) -> None:
        self.reasons = reasons
        super().__init__(" ".join(reasons))


def export_customer(user: User) -> dict[str, Any]:
    return {name: section for part in _parts(user) for name, section in part.export().items()}


def reasons_to_wait(user: User) -> list[str]:
    return [reason for part in _parts(user) for reason in part.reasons_to_wait()]


def erase_customer(user_id: int) -> None:
    """Or raise `MustWait` and change nothing. The row stays, with no name, for the orders to point at."""
    with transaction.atomic(durable=True):
        # Ordering and paying lock this row too, so neither slips in between the check and the erasure.
        user = User.objects.select_for_update().get(pk=user_id)
        if user.erased_at:
            return
        if reasons := reasons_to_wait(user):
            raise MustWait(reasons)

        parts = _parts(user)
        emails = {email for part in parts for email in part.emails() if email}
        passed_on = User.objects.filter(email__in=emails).exclude(pk=user.pk).values_list("email", flat=True)
        traces = Traces(emails.difference(passed_on), [key for part in parts for key in part.outbox_keys()])
        end_sessions_soon(user)
        for part in parts:
            part.erase(traces)
        if OutboxMessage.objects.filter(arguments__iregex=traces.pattern).exists():  # Such as word to a warehouse.
            raise MustWait([_("A message about this account has yet to leave the shop.")])
        user.erased_at, user.last_login, user.language = timezone.now(), None, ""
        user.give_up_email("erased")


def _parts(user: User) -> list[PersonalData]:
    return [import_string(path)(user) for path in settings.PERSONAL_DATA]
