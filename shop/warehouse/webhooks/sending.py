"""Each attempt is an outbox message of its own, so a receiver that is down parks nothing."""

import json
import logging
import socket
import ssl
from datetime import timedelta
from http.client import HTTPException
from uuid import uuid4

import standardwebhooks
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from urllib3.exceptions import ConnectTimeoutError, HTTPError, NewConnectionError

from shop.infra import outbox
from shop.orders.events import Kind, OrderEvent, in_commit
from shop.warehouse.documents import order_document
from shop.warehouse.handing_over import hand_over
from shop.warehouse.models import Delivery, Webhook

from .destinations import BadDestination
from .posting import post

log = logging.getLogger(__name__)

WAITS = [timedelta(seconds=each) for each in (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)]
# Or each delivery in a backlog would wait out its own timeout, and other receivers would wait for them all.
REST = timedelta(seconds=30)


@in_commit(*Kind)
def write_deliveries(events: list[OrderEvent]) -> None:
    # The weakest lock, so that staff who delete a webhook just now cannot make the step's commit fail.
    listening = Webhook.objects.raw(
        "SELECT id FROM warehouse_webhook WHERE is_active AND %s = ANY (events) FOR KEY SHARE", [events[0].kind]
    )
    deliveries = [
        Delivery(webhook=to, order_id=each.order_id, event=each.kind, amount=each.amount, happened_at=each.happened_at)
        for to in listening
        for each in events
    ]
    _attempt_soon(Delivery.objects.bulk_create(deliveries))


def resend(deliveries: QuerySet[Delivery]) -> int:
    """One more attempt now, with the same `webhook-id`. Returns how many there were."""
    with transaction.atomic():
        chosen = list(deliveries.select_for_update(of=["self"]).order_by("id"))
        Delivery.objects.filter(id__in=[each.id for each in chosen]).update(
            state=Delivery.State.WAITING, next_attempt_at=timezone.now()
        )
        Webhook.objects.filter(id__in={each.webhook_id for each in chosen}).update(resting_until=None)
        _attempt_soon(chosen)
    return len(chosen)


@outbox.background_handler
def send_webhook(message: outbox.Message, *, delivery_id: str, attempts: int) -> None:
    # Once the count has moved on, this message is a repeat, or staff have been quicker than its wait.
    unchanged = Delivery.objects.filter(id=delivery_id, attempts=attempts, state=Delivery.State.WAITING)
    if not (delivery := unchanged.select_related("webhook").first()):
        return
    is_taken, answer = _call(delivery)

    now, wait = timezone.now(), None
    if not is_taken and delivery.webhook.is_active and attempts < len(WAITS):
        wait = WAITS[attempts]
    state = Delivery.State.DELIVERED if is_taken else Delivery.State.WAITING if wait else Delivery.State.FAILED
    delivery.attempts += 1
    answers = [*delivery.answers, [now.isoformat(), answer]]
    with transaction.atomic(durable=True):
        next_at = now + wait if wait else None
        if unchanged.update(state=state, attempts=delivery.attempts, answers=answers, next_attempt_at=next_at) and wait:
            _attempt_soon([delivery], wait)
    if state == Delivery.State.FAILED:
        log.error("webhook_given_up", extra={"delivery": delivery_id, "answer": answer})


def _attempt_soon(deliveries: list[Delivery], delay: timedelta | None = None) -> None:
    if deliveries:
        arguments = [{"delivery_id": str(each.id), "attempts": each.attempts} for each in deliveries]
        outbox.enqueue_many(send_webhook, {f"webhook:{uuid4().hex}": each for each in arguments}, delay=delay)


def _call(delivery: Delivery) -> tuple[bool, str]:
    """Whether the receiver took it, and a sentence for the log, with nothing in it that the receiver wrote."""
    webhook = delivery.webhook
    if not webhook.is_active:
        return False, "Not sent: the webhook is switched off."
    if webhook.resting_until and timezone.now() < webhook.resting_until:
        return False, "Not sent: another call to it has just timed out."
    if webhook.is_warehouse and delivery.event == Kind.PAID:
        hand_over(delivery.order_id)
    body = _body(delivery)
    try:
        status = post(webhook.url, body, _headers(delivery, body))
    except BadDestination as error:
        return False, f"Not sent. {error}"
    except (OSError, HTTPError, HTTPException, UnicodeError) as error:
        if isinstance(error, TimeoutError | ConnectTimeoutError) and not isinstance(error, NewConnectionError):
            Webhook.objects.filter(id=webhook.id).update(resting_until=timezone.now() + REST)
            return False, "No answer in time."
        if isinstance(error, socket.gaierror | UnicodeError):
            return False, "The host's name was not found."
        return False, "Its certificate or TLS was refused." if isinstance(error, ssl.SSLError) else "The call failed."
    return 200 <= status < 300, f"HTTP {status}" + (". Redirects are not followed." if 300 <= status < 400 else "")


def _body(delivery: Delivery) -> bytes:
    event = {"type": f"order.{delivery.event}", "timestamp": delivery.happened_at.isoformat()}
    return json.dumps(
        event | {"data": {"order": order_document(delivery.order_id), "amount": delivery.amount}}
    ).encode()


def _headers(delivery: Delivery, body: bytes) -> dict[str, str]:
    name, now = f"msg_{delivery.id.hex}", timezone.now()
    return {
        "Content-Type": "application/json",
        "User-Agent": "Doorbuster",
        "webhook-id": name,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(delivery.webhook.secret).sign(name, now, body),
    }
