"""Change stock, always by a difference: a count that was read earlier is never written back."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from django.db import transaction
from django.db.models import F

from shop.accounts.models import User
from shop.infra.refusals import Invalid
from shop.sales.models import Offer

from . import snapshots
from .models import Stock, StockAdjustment

type Pile = Literal["available", "held", "sold"]


class OutOfStock(Exception):
    """Too few units. Raised inside the transaction, so that it undoes everything before it."""


def move_units(units: Mapping[int, int], *, source: Pile, target: Pile) -> None:
    """Move units, given by offer id. Call it last in a transaction: checkout waits for these rows until the commit."""
    for offer_id, count in sorted(units.items()):
        enough = Stock.objects.filter(pk=offer_id, **{f"{source}__gte": count})
        if not enough.update(**{source: F(source) - count, target: F(target) + count}, version=F("version") + 1):
            raise OutOfStock
    transaction.on_commit(partial(snapshots.publish_offers, list(units)), robust=True)


def adjust_stock(*, offer: Offer, units: int, reason: str, made_by: User | None = None) -> StockAdjustment:
    """Put units up for sale or, with a negative number, withdraw some that nobody holds."""
    with transaction.atomic():
        adjustment = StockAdjustment.objects.create(offer=offer, units=units, reason=reason, made_by=made_by)
        stock, _ = Stock.objects.select_for_update().get_or_create(offer=offer)
        if problem := stock.problem_with(units):
            raise Invalid({"units": problem})
        Stock.objects.filter(pk=offer.pk).update(available=F("available") + units, version=F("version") + 1)
        transaction.on_commit(partial(snapshots.expire, offer.sale.slug))
    return adjustment
