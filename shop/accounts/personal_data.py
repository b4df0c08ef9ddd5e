"""What the shop holds on a person. Each app says its part, in a class that `PERSONAL_DATA` lists."""

import re
from collections.abc import Iterable
from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Func, Q, QuerySet, Value

from shop.infra.jobs.models import JobRun
from shop.infra.jobs.work import State
from shop.infra.outbox.models import ERASED, OutboxMessage

from .models import User

BLANK = "[erased]"


class PersonalData:
    """Every method is optional. All of an erasure is one transaction, with the user's row locked."""

    def __init__(self, user: User) -> None:
        self.user = user

    def export(self) -> dict[str, Any]:
        """Sections of the JSON file that the customer downloads."""
        return {}

    def emails(self) -> Iterable[str]:
        """Any that they have had. Other apps then look for these too."""
        return ()

    def outbox_keys(self) -> Iterable[str]:
        """The starts of the keys of mail that is for them, which is dropped unsent."""
        return ()

    def reasons_to_wait(self) -> Iterable[str]:
        """Sentences, for the customer and for staff."""
        return ()

    def erase(self, traces: "Traces") -> None:
        """Remove the details, and keep the books."""


class Traces:
    """What marks a text or a message as theirs."""

    def __init__(self, emails: Iterable[str], outbox_keys: Iterable[str]) -> None:
        self.emails, self.outbox_keys = set(emails), tuple(outbox_keys)
        # Whole addresses only: an@example.com is not in joan@example.com, nor in an@example.com.au.
        self.pattern = rf"((?<![\w.+-])|(?<=\\n))({'|'.join(map(re.escape, self.emails))})(?![\w-]|\.\w)"

    def blank(self, rows: QuerySet, field: str) -> None:
        """Take their addresses out of a free text."""
        without = Func(field, Value(self.pattern), Value(BLANK), Value("gi"), function="regexp_replace")
        rows.filter(**{f"{field}__iregex": self.pattern}).update(**{field: without})


class Account(PersonalData):
    def export(self) -> dict[str, Any]:
        fields = ["email", "new_email", "language", "date_joined", "last_login"]
        facts = {"is_confirmed": self.user.is_confirmed, "has_password": self.user.has_usable_password()}
        return {"account": {name: getattr(self.user, name) for name in fields} | facts}

    def emails(self) -> Iterable[str]:
        return [self.user.email, self.user.new_email]

    def outbox_keys(self) -> Iterable[str]:
        return [f"account:{self.user.pk}:"]

    def reasons_to_wait(self) -> Iterable[str]:
        if self.user.is_staff or self.user.is_superuser:
            yield "This is a staff account. An owner must take its roles away first."

    def erase(self, traces: Traces) -> None:
        Authenticator.objects.filter(user=self.user).delete()
        self.user.former_mailboxes.all().delete()
        self.user.groups.clear()
        self.user.user_permissions.clear()


class Records(PersonalData):
    """The admin's log, the outbox and jobs' errors."""

    def export(self) -> dict[str, Any]:
        return {"former_emails": sorted(set(self.emails()) - {self.user.email})}

    def emails(self) -> Iterable[str]:
        return self._log().values_list("object_repr", flat=True)

    def erase(self, traces: Traces) -> None:
        self._log().update(object_repr=BLANK)
        for field in ("object_repr", "change_message"):
            traces.blank(LogEntry.objects.all(), field)
        for model in (JobRun, OutboxMessage):
            traces.blank(model.objects.exclude(error=""), "error")

        named = Q(arguments__iregex=traces.pattern)
        OutboxMessage.objects.filter(named, state=State.DONE).update(**ERASED)
        for mail in OutboxMessage.objects.filter(handler="send_mail").exclude(state=State.DONE).iterator():
            others = [email for email in mail.arguments["to"] if email.lower() not in traces.emails]
            if not others or mail.key.startswith(traces.outbox_keys):
                mail.delete()
            elif others != mail.arguments["to"]:
                OutboxMessage.objects.filter(pk=mail.pk).update(arguments=mail.arguments | {"to": others})

    def _log(self) -> QuerySet[LogEntry]:
        return LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=self.user.pk)
