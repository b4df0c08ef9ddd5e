"""Staging's mail goes to STAGING_MAIL_TO or to nobody, whoever it was written for."""

import logging
from collections.abc import Sequence
from copy import copy

from django.conf import settings
from django.core.mail import EmailMessage

from shop.infra.mail import EmailBackend

from .sales import DOMAIN

log = logging.getLogger(__name__)


class Backend(EmailBackend):
    def open(self) -> bool | None:
        return super().open() if settings.STAGING_MAIL_TO else False

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        wanted = [mail for mail in email_messages if settings.STAGING_MAIL_TO and not _is_for_a_load_test(mail)]
        if dropped := len(email_messages) - len(wanted):
            log.info("mail_dropped", extra={"count": dropped})
        return dropped + super().send_messages([_redirected(mail) for mail in wanted])


def _is_for_a_load_test(mail: EmailMessage) -> bool:
    return all(address.endswith(f"@{DOMAIN}") for address in mail.recipients())


def _redirected(original: EmailMessage) -> EmailMessage:
    mail = copy(original)
    mail.subject = f"[Staging, for {', '.join(original.recipients())}] {original.subject}"
    mail.to, mail.cc, mail.bcc = [settings.STAGING_MAIL_TO], [], []
    return mail
