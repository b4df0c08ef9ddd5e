"""What staff do to a running sale. Each step says what it did, or raises NothingToDo, so a second click is harmless."""

from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID, uuid5

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Least
from django.utils import timezone

from shop.accounts.models import User
from shop.dashboard.models import JournalEntry
from shop.infra.quarantine import is_quarantined
from shop.inventory.moving import adjust_stock
from shop.sales.models import Offer, Sale
from shop.snapshots import store
from shop.waiting.clock import tick_if_possible


class NothingToDo(Exception):
    """It was done already, by a colleague or by the first of two clicks."""


def pause(sale: Sale, *, by: User) -> str:
    if _change(sale, by, text := "Paused the sale.", only_if=Q(paused=False), paused=True):
        return text
    raise NothingToDo("The sale is already paused, or has ended.")


def resume(sale: Sale, *, by: User) -> str:
    if is_quarantined():
        raise NothingToDo("The shop is in quarantine. An operator must lift it first.")
    if _change(sale, by, text := "Resumed the sale.", only_if=Q(paused=True), paused=False):
        return text
    raise NothingToDo("The sale is not paused, or has ended.")


def end(sale: Sale, *, by: User) -> str:
    """Holds can still be paid. A sale that had not begun is called off, and still starts before it ends."""
    now = timezone.now()
    starts_at = Least("starts_at", now - timedelta(seconds=1))
    if _change(sale, by, text := "Ended the sale.", only_if=Q(), starts_at=starts_at, ends_at=now):
        return text
    raise NothingToDo("The sale has already ended.")


def set_rate(sale: Sale, *, by: User, rate: float) -> str:
    text = f"Set the admission rate to {rate:g} a second."
    if _change(sale, by, text, only_if=Q(queue_rate__isnull=False) & ~Q(queue_rate=rate), queue_rate=rate):
        return text
    raise NothingToDo("The sale already has that rate, has no waiting room, or has ended.")


def change_stock(sale: Sale, *, by: User, offer: Offer, units: int, reason: str, form_key: UUID) -> str:
    """`form_key` is new each time that the form is shown."""
    text = f"{'Added' if units > 0 else 'Removed'} {abs(units):,} of {offer}: {reason}"
    with transaction.atomic(durable=True):
        # Of two copies of one request, the second waits here for the first. After Back, other values still count.
        key, entry = uuid5(form_key, text), {"sale": sale, "text": text, "made_by": by}
        if not JournalEntry.objects.get_or_create(key=key, defaults=entry)[1]:
            raise NothingToDo(f"This form was sent twice, and counted once. {text}")
        adjust_stock(offer=offer, units=units, reason=reason, made_by=by)
    return text


def announce_change(slug: str) -> None:
    """Once the transaction commits, the page, the sockets and the waiting room learn of the sale's new terms."""
    transaction.on_commit(partial(store.expire, slug))
    transaction.on_commit(partial(tick_if_possible, slug))


def _change(sale: Sale, by: User, text: str, *, only_if: Q, **changes: Any) -> bool:
    with transaction.atomic(durable=True):
        # This lock does not conflict with the one that a new order's foreign key takes, so checkout never waits.
        if won := Sale.objects.unfinished().filter(only_if, pk=sale.pk).update(**changes):
            sale.journal.create(text=text, made_by=by)
            announce_change(sale.slug)
    return bool(won)
