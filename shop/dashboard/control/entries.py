"""How a sale's raffle, waiting lists and reminders stand."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count

from shop.entries.models import Draw, Entry, EntryQuerySet, State
from shop.orders.models import Status
from shop.sales.models import Sale

# By an entry's state or, once it is offered, its order's status. Any other is among the rest.
COLUMNS = {
    State.ENTERED: "waiting",
    State.WAITING: "waiting",
    Status.HELD: "to_pay",
    Status.PAID: "paid",
    Status.FULFILLED: "paid",
    Status.CANCELLED: "lost",
    Status.EXPIRED: "lost",
    Status.REFUNDED: "lost",
}


def count_entries(sale: Sale) -> dict[str, Any]:
    by_offer: dict[int, Counter[str]] = defaultdict(Counter)
    for offer, state, status, count in sale.entries.values_list("offer", "state", "order__status").annotate(
        Count("id")
    ):
        by_offer[offer].update({"entries": count, COLUMNS.get(status or state, "rest"): count})
    offers = sale.offers.filter(pk__in=by_offer).select_related("variant__product")
    draw = Draw.objects.filter(sale=sale).first()
    return {
        "offers": [(offer.variant.full_name, by_offer[offer.pk]) for offer in offers],
        "drawn_at": draw and draw.drawn_at,
    }


def people_of(sale: Sale, *, offered: bool) -> EntryQuerySet:
    """The newest offers first, or the lines from their fronts."""
    entries = Entry.objects.filter(sale=sale).select_related("customer", "order", "offer__variant__product")
    if offered:
        return entries.filter(state=State.OFFERED).order_by("-order__created_at", "-id")
    return entries.unsettled().order_by("offer", "place", "id")
