"""Mail through the outbox."""

import hashlib
from collections.abc import Iterable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives

from .messages import Message, enqueue, handler


def enqueue_mail(*, key: str, to: Iterable[str], subject: str, text: str, html: str = "") -> None:
    """Send a mail if the caller's transaction commits. With no recipients there is nothing to send."""
    if isinstance(to, str):
        raise TypeError("to= takes a list of addresses, not one string.")
    if recipients := list(to):
        one_line = " ".join(subject.split())
        enqueue(send_mail, key=key, to=recipients, subject=one_line, text=str(text), html=str(html))


@handler
def send_mail(message: Message, *, to: list[str], subject: str, text: str, html: str) -> None:
    mail = EmailMultiAlternatives(subject=subject, body=text, to=to, headers={"Message-ID": _message_id(message.key)})
    if html:
        mail.attach_alternative(html, "text/html")
    mail.send()


def _message_id(key: str) -> str:
    """The same for a repeat, which many mailboxes then hide."""
    return f"<{hashlib.sha256(key.encode()).hexdigest()[:32]}@{urlsplit(settings.SITE_URL).hostname}>"
