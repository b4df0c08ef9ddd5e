"""The one function that places an order."""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.conf import settings

from shop.infra.refusals import Busy, Invalid, ServerError, as_refusal
from shop.inventory import snapshots
from shop.inventory.availability import Availability, Level
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock
from shop.orders.availability import read_snapshot
from shop.orders.finding import orders_of
from shop.orders.lapsing import lapse_holds
from shop.orders.models import Order, OrderLine
from shop.waiting.room import tell_the_door

from . import metrics
from .door import refusal_at_the_door
from .draft import AlreadyPlaced, Draft, OwnHoldLapsed, draft_order, wait_for_orders_in_flight
from .quick_no import refuse_quickly, shortage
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


def place_order(request: OrderRequest) -> Placed:
    """Hold all of the units for the buyer, or raise a `Refusal` and change nothing."""
    try:
        placed = _replay_refuse_or_place(request)
    except Exception as error:
        metrics.outcome((as_refusal(error) or ServerError).code).inc()
        raise
    metrics.outcome("placed" if placed.is_new else "replayed").inc()
    if placed.is_new:
        log.info("order_placed order=%s sale=%d", placed.order.id, placed.order.sale_id)
    return placed


def _replay_refuse_or_place(request: OrderRequest) -> Placed:
    availability, seen_before = read_snapshot(request.sale_slug, skus=request.quantities, mark=request.mark)
    if seen_before and (placed := _replay(request)):
        return placed

    _check_skus(request, availability)
    # A request that was seen before may be committing on another node, so the snapshot may not refuse it.
    if not seen_before:
        refuse_quickly(availability, request)
        # Marked first: should this node die after the commit, the retry must not be told "sold out".
        snapshots.add_mark(request.sale_slug, request.mark)
    elif refusal := refusal_at_the_door(availability.sale, request.buyer):
        # With no turn, it can get the order that it has already made, and never a new one.
        wait_for_orders_in_flight(request.buyer)
        if placed := _replay(request):
            return placed
        raise refusal
    return _place(request, availability)


def _place(request: OrderRequest, availability: Availability) -> Placed:
    for _ in range(ATTEMPTS):
        draft = draft_order(request, availability)
        try:
            stock = _write(draft)
        except AlreadyPlaced:
            if placed := _replay(request):
                return placed
        except OwnHoldLapsed:
            lapse_holds(Order.objects.filter(customer_id=request.buyer.user_id))
        except OutOfStock:
            _reclaim_or_refuse(request, draft, availability)
        else:
            snapshots.publish(request.sale_slug, _levels(draft, stock), mark=request.mark)
            if availability.sale.queue_rate and not any(row.available for row in stock):
                tell_the_door(request.sale_slug)
            return Placed(draft.order, draft.lines, is_new=True)
    raise Busy


def _write(draft: Draft) -> list[Stock]:
    began = time.perf_counter()
    try:
        return get_strategy().place(draft)
    finally:
        metrics.writes(settings.CHECKOUT_STRATEGY).observe(time.perf_counter() - began)


def _replay(request: OrderRequest) -> Placed | None:
    order = orders_of(request.buyer.user_id).filter(idempotency_key=request.key).first()
    if order is None:
        return None
    request.buyer.confirm()
    lines = list(order.lines.all())
    if order.sale.slug != request.sale_slug or {line.sku: line.quantity for line in lines} != request.quantities:
        raise KeyReused
    return Placed(order, lines, is_new=False)


def _check_skus(request: OrderRequest, availability: Availability) -> None:
    for number, sku in enumerate(request.quantities):
        if sku not in availability.offers:
            raise Invalid({f"lines.{number}.sku": f"{sku} is not in this sale."})


def _reclaim_or_refuse(request: OrderRequest, draft: Draft, availability: Availability) -> None:
    """Take back lapsed holds. Returns if that makes another try worthwhile."""
    reclaimed = lapse_holds(Order.objects.filter(sale_id=draft.order.sale_id, lines__offer__in=draft.units))
    levels = _levels(draft, Stock.objects.filter(pk__in=draft.units))
    snapshots.publish(request.sale_slug, levels)
    if not reclaimed and (refusal := shortage(replace(availability, levels=levels), request.quantities)):
        raise refusal


def _levels(draft: Draft, stock: Iterable[Stock]) -> dict[str, Level]:
    skus = {line.offer_id: line.sku for line in draft.lines}
    return {skus[row.pk]: Level.of(row) for row in stock}
