"""Declare handlers, and leave messages for them. Mail is one such handler."""

import hashlib
import inspect
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.db import transaction

from shop.infra.logs.request_id import request_id

logger = logging.getLogger(__name__)


LONGEST_KEY = 255

HANDLERS: dict[str, Callable[..., object]] = {}


@dataclass(frozen=True)
class Message:
    """What a handler is told. The key is the same on every attempt, so the other side can drop a repeat."""

    key: str
    attempt: int = 1


def handler[F: Callable[..., object]](function: F) -> F:
    """Let a function receive messages. It is called outside any transaction, and may be called twice."""
    name = function.__name__
    if name in HANDLERS:
        raise ValueError(f"There is already an outbox handler named {name}, in {HANDLERS[name].__module__}.")
    HANDLERS[name] = function
    return function


def enqueue(function: Callable[..., object], /, *, key: str, **arguments: Any) -> None:
    """Have a handler called with these JSON arguments if the caller's transaction commits. A known key is dropped."""
    name = function.__name__
    if HANDLERS.get(name) is not function:
        raise TypeError(f"{name} is not an outbox handler. Decorate it with @outbox.handler.")
    if not 0 < len(key) <= LONGEST_KEY:
        raise ValueError(f"A message's key must have 1 to {LONGEST_KEY} characters, not {len(key)}.")
    inspect.signature(function).bind(Message(key), **arguments)  # Fail here, and not later in a worker.
    model = apps.get_model("outbox", "OutboxMessage")  # This module is imported before models can be.
    row = model(key=key, handler=name, arguments=arguments, request_id=request_id.get())
    model.objects.bulk_create([row], ignore_conflicts=True)
    transaction.on_commit(lambda: logger.info("message_enqueued", extra={"key": key, "handler": name}))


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
