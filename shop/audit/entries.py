"""Lines, the holds that they were offered, and draws."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from django.db.models import Count, F, Q, QuerySet, Sum

from shop.entries.models import LINE_ORDER, Draw, Entry, State
from shop.inventory.models import Stock
from shop.sales.models import Sale


def line_differences(sales: QuerySet[Sale]) -> Iterator[str]:
    entries = Entry.objects.filter(sale__in=sales)
    in_line = dict(entries.filter(state=State.WAITING).values_list("offer").annotate(Count("id")))
    lines = Stock.objects.filter(Q(pk__in=in_line) | ~Q(waiting=0, kept=0), offer__sale__in=sales)
    for stock in lines.select_related("offer__sale", "offer__variant"):
        name, people = f"{stock.offer.sale.slug} {stock.offer.variant.sku}", in_line.get(stock.pk, 0)
        if stock.waiting != people:
            yield f"{name}: stock says {stock.waiting} in line, the recount says {people}"
        if stock.kept != (due := min(stock.available + stock.kept, people)):
            yield f"{name}: stock says {stock.kept} kept for the line, the recount says {due}"
        line = entries.filter(offer=stock.pk, state__in=[State.WAITING, State.OFFERED]).order_by(*LINE_ORDER)
        first = line.filter(state=State.WAITING).first()
        last = line.filter(state=State.OFFERED).last()
        if first and last and line.filter(pk__in=[first.pk, last.pk]).first() == first:
            yield f"{name}: entry {last.pk} was offered a unit while entry {first.pk} waits ahead of it"


def offer_differences(sales: QuerySet[Sale]) -> Iterator[str]:
    """Each offer is one hold, for that person, of one unit of what they entered for."""
    offered = Entry.objects.filter(Q(state=State.OFFERED) | Q(order__isnull=False), sale__in=sales).annotate(
        units=Sum("order__lines__quantity", default=0),
        right=Sum("order__lines__quantity", filter=Q(order__lines__offer=F("offer")), default=0),
    )
    sound = offered.filter(state=State.OFFERED, order__customer=F("customer"), units=1, right=1)
    for entry_id in offered.exclude(pk__in=sound.values("pk")).values_list("id", flat=True):
        yield f"entry {entry_id}: its offer is not a hold of its own for one unit of what it entered for"


def draw_differences(sales: QuerySet[Sale]) -> Iterator[str]:
    """The draw is made in SQL. This does its sums again, from the rows that the lines follow."""
    for draw in Draw.objects.filter(sale__in=sales, drawn_at__isnull=False).select_related("sale"):
        rows = list(draw.sale.entries.exclude(place=None).order_by("ticket").values_list("ticket", "offer", "place"))
        digest = _hashed("".join(f"{ticket},{offer}\n" for ticket, offer, _ in rows))
        drawn: Counter[int] = Counter()
        misplaced = 0
        for _, offer, place in sorted(rows, key=lambda row: _hashed(f"{draw.seed}:{digest}:{row[0]}")):
            drawn[offer] += 1
            misplaced += place != drawn[offer]
        if misplaced:
            yield f"{draw.sale.slug}: {misplaced} entries are not in the places that the seed gives them"
        if len(rows) != draw.count:
            yield f"{draw.sale.slug}: {draw.count} entries were drawn, and {len(rows)} have a place"
        if left_out := draw.sale.entries.filter(state=State.ENTERED).count():
            yield f"{draw.sale.slug}: {left_out} entries were left out of the draw"


def _hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()
