"""Change stock, always by a difference: a count that was read earlier is never written back."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import Literal

from django.db import transaction
from django.db.models import F

from shop.accounts.models import User
from shop.infra.refusals import Invalid
from shop.sales.models import Offer
from shop.snapshots import store
from shop.snapshots.availability import Level

from .models import Stock, StockAdjustment

type StockColumn = Literal["available", "held", "sold"]


class OutOfStock(Exception):
    """Too few units. Raised inside the transaction, so that it undoes everything before it."""


def move_units(units: Mapping[int, int], *, source: StockColumn, target: StockColumn) -> None:
    """Move units, given by offer id. Call it last in a transaction: checkout waits for these rows until the commit."""
    for offer_id, count in sorted(units.items()):
        enough = Stock.objects.filter(pk=offer_id, **{f"{source}__gte": count})
        if not enough.update(**{source: F(source) - count, target: F(target) + count}, version=F("version") + 1):
            raise OutOfStock
    transaction.on_commit(partial(_publish, list(units)), robust=True)


def adjust_stock(*, offer: Offer, units: int, reason: str, made_by: User | None = None) -> StockAdjustment:
    """Put units up for sale or, with a negative number, withdraw some that nobody holds."""
    with transaction.atomic():
        adjustment = StockAdjustment.objects.create(offer=offer, units=units, reason=reason, made_by=made_by)
        stock, _ = Stock.objects.select_for_update().get_or_create(offer=offer)
        if problem := stock.problem_with(units):
            raise Invalid({"units": problem})
        Stock.objects.filter(pk=offer.pk).update(available=F("available") + units, version=F("version") + 1)
        transaction.on_commit(partial(store.expire, offer.sale.slug))
    return adjustment


def _publish(offer_ids: Collection[int]) -> None:
    by_sale: dict[str, dict[str, Level]] = defaultdict(dict)
    rows = Stock.objects.filter(pk__in=offer_ids)
    for slug, sku, *level in rows.values_list("offer__sale__slug", "offer__variant__sku", *Level._fields):
        by_sale[slug][sku] = Level(*level)
    for slug, levels in by_sale.items():
        store.publish(slug, levels)
