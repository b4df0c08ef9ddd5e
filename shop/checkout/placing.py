"""The one function that places an order: read the snapshot, refuse or write, and publish the new stock."""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.conf import settings

from shop.accounts.models import User
from shop.infra.refusals import Busy, Invalid, Refusal, ServerError, as_refusal
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock
from shop.orders.models import Order, OrderLine
from shop.orders.steps import lapse_holds, orders_of
from shop.snapshots import store
from shop.snapshots.availability import Availability, Level
from shop.snapshots.reading import read_snapshot
from shop.waiting.refusals import KeptForOthers, NotAdmitted
from shop.waiting.room import using_turn

from . import metrics
from .draft import AlreadyPlaced, Draft, OwnHoldLapsed, draft_order, wait_for_orders_in_flight
from .precheck import check_buyer, check_prices, precheck, shortage
from .refusals import KeyReused
from .request import OrderRequest
from .strategies import get_strategy

log = logging.getLogger(__name__)

ATTEMPTS = 5


@dataclass(frozen=True)
class Placed:
    order: Order
    lines: list[OrderLine]
    is_new: bool


def place_order(request: OrderRequest, availability: Availability | None = None) -> Placed:
    """Hold all of the units for the buyer, or raise a `Refusal` and change nothing.

    Pass `availability` only if you have just read the snapshot with this request's key.
    """
    try:
        availability = availability or read_snapshot(
            request.sale_slug, skus=request.quantities, digest=request.key_digest, to_order=True
        )
        placed = _replay_or_refuse(request, availability) or _place_in_turn(request, availability)
    except Exception as error:
        metrics.outcome((as_refusal(error) or ServerError).code).inc()
        raise
    metrics.outcome("placed" if placed.is_new else "replayed").inc()
    return placed


def _replay_or_refuse(request: OrderRequest, availability: Availability) -> Placed | None:
    """None if PostgreSQL must decide."""
    if availability.may_have_ordered and (placed := _replay(request, availability)):
        return placed
    for number, sku in enumerate(request.quantities):
        if sku not in availability.offers:
            raise Invalid({f"lines.{number}.sku": f"{sku} is not in this sale."})

    if not availability.key_was_seen:
        precheck(availability, request)
        # Before the write: should this node die after the commit, the retry must not be told "sold out".
        if not availability.key_is_remembered:
            store.remember_key(availability.sale.slug, request.key_digest)
        return None

    # A key that was seen before may be committing on another node, so what PostgreSQL can check is left to it.
    try:
        check_buyer(availability, request)
        check_prices(availability, request)
    except Refusal:
        # It can get the order that it has already made, and never a new one.
        wait_for_orders_in_flight(request.buyer)
        if placed := _replay(request, availability):
            return placed
        raise
    return None


def _place_in_turn(request: OrderRequest, availability: Availability) -> Placed:
    if not availability.sale.queue_rate:
        return _place(request, availability)
    try:
        with using_turn(availability, request.buyer, units=sum(request.quantities.values())):
            return _place(request, availability)
    except (KeptForOthers, NotAdmitted):
        # The first of two taps may have just used the turn.
        if placed := _replay(request, availability):
            return placed
        raise


def _place(request: OrderRequest, availability: Availability) -> Placed:
    for _ in range(ATTEMPTS):
        draft = draft_order(request, availability)
        try:
            levels = _levels(draft, _write(draft))
        except AlreadyPlaced:
            if placed := _replay(request, availability):
                return placed
        except OwnHoldLapsed:
            lapse_holds(Order.objects.filter(customer__in=User.objects.aliases_of(request.buyer.user_id)))
        except OutOfStock:
            _reclaim_or_refuse(request, draft, availability)
        else:
            store.publish(availability.sale.slug, levels, digest=request.key_digest)
            log.info("order_placed", extra={"order": draft.order.id, "sale": draft.order.sale_id})
            return Placed(draft.order, draft.lines, is_new=True)
    raise Busy


def _write(draft: Draft) -> list[Stock]:
    began = time.perf_counter()
    try:
        return get_strategy().place(draft)
    finally:
        metrics.writes(settings.CHECKOUT_STRATEGY).observe(time.perf_counter() - began)


def _replay(request: OrderRequest, availability: Availability) -> Placed | None:
    order = orders_of(request.buyer.user_id).filter(idempotency_key=request.key).first()
    if order is None:
        return None
    request.buyer.confirm()
    lines = list(order.lines.all())
    if order.sale_id != availability.sale.id or {line.sku: line.quantity for line in lines} != request.quantities:
        raise KeyReused
    return Placed(order, lines, is_new=False)


def _reclaim_or_refuse(request: OrderRequest, draft: Draft, availability: Availability) -> None:
    """Take back lapsed holds. Returns if that makes another try worthwhile."""
    reclaimed = lapse_holds(Order.objects.filter(sale_id=draft.order.sale_id, lines__offer__in=draft.units))
    levels = _levels(draft, Stock.objects.filter(pk__in=draft.units))
    store.publish(availability.sale.slug, levels)
    if not reclaimed and (refusal := shortage(replace(availability, levels=levels), request.quantities)):
        raise refusal


def _levels(draft: Draft, stock: Iterable[Stock]) -> dict[str, Level]:
    skus = {line.offer_id: line.sku for line in draft.lines}
    return {skus[row.pk]: row.level for row in stock}
