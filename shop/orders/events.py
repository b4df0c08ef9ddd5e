"""What happened to an order. A step announces it in its own commit, and whoever listens is told.

Placing an order is no event, so that checkout pays nothing for listeners. Any other step, or batch of lapsed holds,
makes one query to look for webhooks.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.functional import Promise

from shop.infra import outbox


class Kind(StrEnum):
    PAID = "paid"
    SHIPPED = "shipped"
    REFUNDED = "refunded"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    DISPUTED = "disputed"


@dataclass(frozen=True)
class OrderEvent:
    kind: Kind
    order_id: UUID
    key: str  # Names this event, and is the same on every attempt.
    happened_at: datetime
    amount: int = 0  # Of a refund or a dispute.
    note: str | Promise = ""  # A sentence for the buyer.


type Listener = Callable[[OrderEvent], object]
type Writer = Callable[[list[OrderEvent]], object]

WRITERS: dict[Kind, list[Writer]] = defaultdict(list)


def announce(
    kind: Kind, order_ids: Iterable[UUID], *, key: object = "", amount: int = 0, note: str | Promise = ""
) -> None:
    """In the step's transaction, once the order's row is written. What can happen twice to an order needs a `key`."""
    if not transaction.get_connection().in_atomic_block:
        raise transaction.TransactionManagementError("An event must commit together with its step.")
    now = timezone.now()
    if events := [OrderEvent(kind, each, f"{kind}:{key or each}", now, amount, note) for each in order_ids]:
        for write in WRITERS[kind]:
            write(events)


def on_order[F: Listener](*kinds: str) -> Callable[[F], F]:
    """Have a worker call a function with each such event, at least once, as the outbox handler of the same name."""

    def register(listener: F) -> F:
        def deliver(message: outbox.Message, *, kind: str, order_id: str, happened_at: str, **rest: Any) -> None:
            when = datetime.fromisoformat(happened_at)
            listener(OrderEvent(Kind(kind), UUID(order_id), happened_at=when, key=rest.pop("event"), **rest))

        deliver.__name__, deliver.__module__ = listener.__name__, listener.__module__

        @in_commit(*kinds)
        def write(events: list[OrderEvent]) -> None:
            outbox.enqueue_many(deliver, {f"{deliver.__name__}:{event.key}": _as_json(event) for event in events})

        outbox.background_handler(deliver)
        return listener

    return register


def in_commit[F: Writer](*kinds: str) -> Callable[[F], F]:
    """Have a function write a step's outbox messages itself. It runs while orders are locked, so it calls nobody."""
    if not kinds or not set(kinds) <= set(Kind):
        raise ValueError(f"Name the events to listen to, from: {', '.join(Kind)}.")

    def register(writer: F) -> F:
        for kind in set(kinds):
            WRITERS[Kind(kind)].append(writer)
        return writer

    return register


def _as_json(event: OrderEvent) -> dict[str, Any]:
    return {
        "kind": event.kind,
        "order_id": str(event.order_id),
        "event": event.key,
        "happened_at": event.happened_at.isoformat(),
        "amount": event.amount,
        "note": str(event.note),
    }
