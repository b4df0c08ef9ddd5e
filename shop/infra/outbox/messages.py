"""Declare handlers, and leave messages for them. Mail is one such handler."""

import hashlib
import inspect
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.db import transaction
from django.db.models.functions import Now

from shop.infra.request_id import request_id

from . import smtp

logger = logging.getLogger(__name__)


LONGEST_KEY = 255

HANDLERS: dict[str, Callable[..., object]] = {}
BACKGROUND: set[str] = set()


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


def background_handler[F: Callable[..., object]](function: F) -> F:
    """A handler that calls a system which may be slow. These have threads of their own, and hold up no others."""
    BACKGROUND.add(handler(function).__name__)
    return function


def enqueue(function: Callable[..., object], /, *, key: str, **arguments: Any) -> None:
    """Have a handler called with these JSON arguments if the caller's transaction commits. A known key is dropped."""
    _insert(function, {key: arguments})


def enqueue_many(
    function: Callable[..., object], /, messages: Mapping[str, Mapping[str, Any]], *, delay: timedelta | None = None
) -> None:
    """As `enqueue`, for each key and its arguments, in one statement. None is delivered before `delay` has passed."""
    _insert(function, messages, **({"due_at": Now() + delay} if delay else {}))


def _insert(function: Callable[..., object], messages: Mapping[str, Mapping[str, Any]], **fields: Any) -> None:
    name, signature = function.__name__, inspect.signature(function)
    if HANDLERS.get(name) is not function:
        raise TypeError(f"{name} is not an outbox handler. Decorate it with @outbox.handler.")
    model = apps.get_model("outbox", "OutboxMessage")  # This module is imported before models can be.
    rows = []
    for key, arguments in messages.items():
        if not 0 < len(key) <= LONGEST_KEY:
            raise ValueError(f"A message's key must have 1 to {LONGEST_KEY} characters, not {len(key)}.")
        signature.bind(Message(key), **arguments)  # Fail here, and not later in a worker.
        rows.append(model(key=key, handler=name, arguments=dict(arguments), request_id=request_id.get(), **fields))
    model.objects.bulk_create(rows, ignore_conflicts=True)

    def log() -> None:
        for row in rows:
            logger.info("message_enqueued", extra={"key": row.key, "handler": name})

    transaction.on_commit(log)


def enqueue_mail(*, key: str, to: Iterable[str], subject: str, text: str, html: str = "", urgent: bool = False) -> None:
    """Send a mail if the caller's transaction commits. It is `urgent` if someone is waiting for it, as for a code."""
    if isinstance(to, str):
        raise TypeError("to= takes a list of addresses, not one string.")
    if recipients := list(to):
        one_line = " ".join(subject.split())
        arguments = {"to": recipients, "subject": one_line, "text": str(text), "html": str(html)}
        _insert(send_mail, {key: arguments}, urgent=urgent)


@handler
def send_mail(
    message: Message, *, to: list[str], subject: str, text: str, html: str, headers: Mapping[str, str] | None = None
) -> None:
    """A handler that writes its mail as it is delivered may call this itself."""
    headers = {"Message-ID": _message_id(message.key), **(headers or {})}
    mail = EmailMultiAlternatives(subject=subject, body=text, to=to, headers=headers)
    if html:
        mail.attach_alternative(html, "text/html")
    smtp.send(mail)


def _message_id(key: str) -> str:
    """The same for a repeat, which many mailboxes then hide."""
    return f"<{hashlib.sha256(key.encode()).hexdigest()[:32]}@{urlsplit(settings.SITE_URL).hostname}>"
