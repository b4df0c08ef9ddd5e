"""Everything in a control room that changes by itself. It is the same for every watcher."""

from functools import partial
from typing import Any

from django.conf import settings
from django.utils import timezone

from shop.access.figures import CodesUsed, codes_used
from shop.catalog.money import format_money
from shop.dashboard.models import LatestAudit
from shop.inventory.models import Stock
from shop.sales.models import Sale, SaleState
from shop.snapshots.reading import read_snapshot
from shop.waiting import line
from shop.waiting.progress import QueueStatus

from .chart import draw
from .entries import count_entries
from .sharing import shared
from .tally import count_orders

# However many orders there are, counting them takes 4% of one core at most.
RECOUNT_SECONDS, RECOUNT_REST = 2, 24
JOURNAL_SHOWN = 10

WHY = {
    QueueStatus.UPCOMING: "the sale has not opened",
    QueueStatus.ADMITTING: "the rate is set to {rate:g}",
    QueueStatus.ALL_KEPT: "every unit is kept for someone whose turn it is",
    QueueStatus.ALL_HELD: "every unit is held",
    QueueStatus.SOLD_OUT: "everything is sold",
    QueueStatus.PAUSED: "the sale is paused",
    QueueStatus.ENDED: "the sale has ended",
}


def figures(sale: Sale) -> dict[str, Any]:
    stock = list(Stock.objects.filter(offer__sale=sale).select_related("offer__variant__product").order_by("pk"))
    for row in stock:
        if row.offer.withdrawn_at:  # What has come back to it since cannot be ordered.
            row.available = 0
    return {
        "sale": sale,
        "stock": stock,
        "units": {pile: sum(getattr(row, pile) for row in stock) for pile in ("available", "held", "sold")},
        "queue": _queue(sale) if sale.queue_rate and sale.is_published and sale.state != SaleState.ENDED else None,
        "audit": LatestAudit.objects.filter(sale=sale).first(),
        "journal": sale.journal.select_related("made_by")[:JOURNAL_SHOWN],
        "orders": _orders(sale),
        "entries": _entries(sale) if sale.draws_at or sale.has_waitlist else None,
        "codes": _codes(sale) if sale.needs_code else None,
        "reminders": sale.reminders.count() if sale.state == SaleState.UPCOMING else 0,
    }


def _queue(sale: Sale) -> dict[str, Any] | None:
    availability = read_snapshot(sale.slug)
    if not availability.sale.queue_rate:  # A colleague has just taken the waiting room away.
        return None
    progress = line.advance(availability)
    why = WHY[progress.status_at(availability, timezone.now())].format(rate=sale.queue_rate)
    return {"crowd": progress.crowd, "real_rate": progress.real_rate, "why": why} if progress.crowd else None


def _codes(sale: Sale) -> CodesUsed | None:
    return shared(f"codes:{sale.pk}", partial(codes_used, sale.pk), seconds=RECOUNT_SECONDS, rest=RECOUNT_REST)


def _entries(sale: Sale) -> dict[str, Any] | None:
    return shared(f"entries:{sale.pk}", partial(count_entries, sale), seconds=RECOUNT_SECONDS, rest=RECOUNT_REST)


def _orders(sale: Sale) -> dict[str, Any] | None:
    tally = shared(f"tally:{sale.pk}", partial(count_orders, sale.pk), seconds=RECOUNT_SECONDS, rest=RECOUNT_REST)
    if tally is None:
        return None
    revenue = tally.revenue or {settings.CURRENCY: 0}
    return {
        "taken_at": tally.taken_at,
        "placed": tally.placed.total(),
        "paid": tally.paid.total(),
        "revenue": " + ".join(format_money(amount, currency) for currency, amount in revenue.items()),
        "chart": draw(tally) if tally.placed else None,
    }
