"""Change stock, always by a difference: a count that was read earlier is never written back."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Least

from shop.accounts.models import User
from shop.infra.compiled import compiled_rows, is_among
from shop.infra.refusals import Invalid
from shop.sales.models import Offer
from shop.snapshots import store
from shop.snapshots.availability import Level

from .models import Stock, StockAdjustment

type StockColumn = Literal["available", "held", "sold"]


class OutOfStock(Exception):
    """Too few units. Raised inside the transaction, so that it undoes everything before it."""


def move_units(units: Mapping[int, int], *, source: StockColumn, target: StockColumn) -> None:
    """Move units, given by offer id. Call it last in a transaction: checkout waits for these rows until the commit.

    Units that come back are kept for anyone in line, and only the rest become available.
    """
    for offer_id, count in sorted(units.items()):
        enough = Stock.objects.filter(pk=offer_id, **{f"{source}__gte": count})
        if not enough.update(**_changes(**{source: -count, target: count})):
            raise OutOfStock
    transaction.on_commit(partial(_publish, list(units)), robust=True)


def change_line(offer_id: int, *, people: int, offered: int = 0) -> None:
    """Count people into an offer's line or, if negative, out of it. `offered` of those have been given a hold."""
    enough = Stock.objects.filter(pk=offer_id, kept__gte=offered)
    if not enough.update(**_changes(available=-offered, held=offered, waiting=people)):
        raise OutOfStock
    if -people > offered:  # A unit that was kept for one of them may now be anyone's.
        transaction.on_commit(partial(_publish, [offer_id]), robust=True)


def adjust_stock(*, offer: Offer, units: int, reason: str, made_by: User | None = None) -> StockAdjustment:
    """Put units up for sale or, with a negative number, withdraw some that nobody holds."""
    with transaction.atomic():
        adjustment = StockAdjustment.objects.create(offer=offer, units=units, reason=reason, made_by=made_by)
        stock, _ = Stock.objects.select_for_update().get_or_create(offer=offer)
        if problem := stock.problem_with(units):
            raise Invalid({"units": problem})
        Stock.objects.filter(pk=offer.pk).update(**_changes(available=units))
        transaction.on_commit(partial(store.expire, offer.sale.slug))
    return adjustment


def _changes(*, available: int = 0, held: int = 0, sold: int = 0, waiting: int = 0) -> dict[str, Any]:
    """Add these differences, and share out the free units afresh: one for each person in line, and then the public."""
    free, people = F("available") + F("kept") + available, F("waiting") + waiting
    kept = Least(free, people)
    return {
        "available": free - kept,
        "held": F("held") - F("kept") + held + kept,
        "sold": F("sold") + sold,
        "waiting": people,
        "kept": kept,
        "version": F("version") + 1,
    }


@compiled_rows
def _levels_of(*, offer_ids: list[int]) -> QuerySet[Stock, Any]:
    rows = Stock.objects.filter(is_among("pk", offer_ids))
    return rows.values_list("offer__sale__slug", "offer__variant__sku", *Level._fields)


def _publish(offer_ids: list[int]) -> None:
    by_sale: dict[str, dict[str, Level]] = defaultdict(dict)
    for slug, sku, *level in _levels_of(offer_ids=offer_ids):
        by_sale[slug][sku] = Level(*level)
    for slug, levels in by_sale.items():
        store.publish(slug, levels)
