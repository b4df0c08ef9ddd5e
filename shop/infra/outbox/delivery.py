"""One attempt at one message."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now
from prometheus_client import Counter

from shop.infra.jobs.work import WORKER_LOST, State, describe, keep_lease
from shop.infra.quarantine import is_quarantined
from shop.infra.request_id import working_for

from . import smtp
from .messages import HANDLERS, Message
from .models import ERASED, REFUSED, OutboxMessage

logger = logging.getLogger(__name__)

NEXT_DUE = Path(__file__).with_name("next_due.sql").read_text()

ATTEMPTS = Counter("doorbuster_outbox_attempts", "Attempts at a message, by how they ended.", ["handler", "outcome"])


def next_due(each: int, *, but: Iterable[OutboxMessage] = ()) -> list[OutboxMessage]:
    """Up to so many of each handler's: the urgent first, and then the oldest."""
    return list(OutboxMessage.objects.raw(NEXT_DUE, {"each": each, "taken": [message.pk for message in but]}))


def deliver_due() -> None:
    """Deliver in this thread until nothing is due: for tests and the shell. Workers use the relay."""
    with smtp.keeping_connections():
        while not is_quarantined() and (due := next_due(1)):
            deliver(due[0])


def deliver(message: OutboxMessage) -> None:
    with working_for(message.request_id):
        _attempt(message)


def _attempt(message: OutboxMessage) -> None:
    if message.state == State.RUNNING and message.attempts >= settings.OUTBOX_ATTEMPTS:
        _fail(message, WORKER_LOST)  # It may be this message that kills them.
    elif message.claim():
        try:
            with keep_lease(message):
                _call_handler(message)
        except smtp.MailRefused as error:
            ATTEMPTS.labels(message.handler, "refused").inc()
            _finish(message, state=REFUSED, error=describe(error))
            logger.warning("mail_refused", extra={"key": message.key, "error": error})
        except (Exception, SystemExit) as error:
            ATTEMPTS.labels(message.handler, "failed").inc()
            logger.exception("delivery_failed", extra={"key": message.key, "attempt": message.attempts})
            _fail(message, describe(error))
        else:
            ATTEMPTS.labels(message.handler, "delivered").inc()
            _finish(message, state=State.DONE, **ERASED)
            logger.info("message_delivered", extra={"key": message.key, "attempt": message.attempts})


def retry(messages: QuerySet[OutboxMessage]) -> int:
    """Give parked and refused messages another attempt, and end the backoff of waiting ones. Returns how many."""
    undelivered = messages.filter(state__in=[State.FAILED, REFUSED, State.WAITING])
    return undelivered.update(state=State.WAITING, due_at=Now(), finished_at=None)


def _call_handler(message: OutboxMessage) -> None:
    if message.handler not in HANDLERS:
        raise LookupError(f"This worker has no handler named {message.handler}. Does a jobs.py import its module?")
    HANDLERS[message.handler](Message(message.key, message.attempts), **message.arguments)


def _fail(message: OutboxMessage, error: str) -> None:
    if message.attempts < settings.OUTBOX_ATTEMPTS:
        message.retry_later(error)
    elif _finish(message, state=State.FAILED, error=error):
        logger.error("message_parked", extra={"key": message.key})


def _finish(message: OutboxMessage, **changes: Any) -> bool:
    return bool(message.unchanged().update(finished_at=Now(), **changes))
