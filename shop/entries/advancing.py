"""Do what is due in a sale's lines. A job does, and so does any entrant who asks, so it goes on with no worker."""

import logging
from contextlib import suppress

from django.db import OperationalError

from shop.infra.quarantine import is_quarantined
from shop.infra.refusals import Busy, NotFound, RateLimited, Unavailable
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock
from shop.orders.models import Order
from shop.orders.steps import lapse_holds
from shop.sales.models import Sale, SaleState
from shop.snapshots.reading import current_availability

from .closing import call_off, close_line, never_to_be_drawn
from .drawing import draw, due_to_draw
from .offering import offer_units

log = logging.getLogger(__name__)


def sales_with_lines() -> set[int]:
    """Those that may have something due."""
    in_line = Stock.objects.filter(waiting__gt=0).values_list("offer__sale", flat=True)
    return {*in_line, *due_to_draw().values_list("pk", flat=True), *never_to_be_drawn().values_list("sale", flat=True)}


def advance(sale_id: int, *, offer_id: int | None = None) -> bool:
    """One batch of each step, in every line or in one. Returns whether another call may find more to do."""
    if is_quarantined():
        return False
    sale = Sale.objects.get(pk=sale_id)
    has_moved = draw(sale) or call_off(sale)
    lines = Stock.objects.filter(offer__sale=sale, waiting__gt=0).select_related("offer__sale", "offer__variant")
    if lines.exists() and (holds := Order.objects.filter(sale=sale)).lapsed().exists():
        has_moved |= bool(lapse_holds(holds, wait=False))
    for stock in lines.filter(pk=offer_id) if offer_id else lines:
        has_moved |= close_line(stock) or _offer(stock)
    return has_moved


def advance_if_possible(sale_id: int, *, offer_id: int | None = None) -> bool:
    """Contention must fail neither a shopper's page nor other sales' lines. The work stays due."""
    try:
        return advance(sale_id, offer_id=offer_id)
    except (OperationalError, Busy, RateLimited, Unavailable) as error:
        log.warning("line_not_advanced", extra={"sale": sale_id, "error": error})
        return False


def _offer(stock: Stock) -> bool:
    sale, sku = stock.offer.sale, stock.offer.variant.sku
    if stock.kept and sale.state == SaleState.OPEN:
        # Staff may have just made it a draft again, or removed the units.
        with suppress(NotFound, OutOfStock):
            availability = current_availability(sale.slug)
            return sku in availability.offers and offer_units(availability, sku)
    return False
