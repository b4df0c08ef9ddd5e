"""Declare handlers, and leave messages for them."""

import inspect
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.apps import apps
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
