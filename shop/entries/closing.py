"""End a line that can no longer be served, and tell those who were in it."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from shop.inventory.models import Stock
from shop.inventory.moving import change_line
from shop.sales.models import Offer, Sale, SaleState

from . import locks, mail
from .models import Entry, EntryQuerySet, State

BATCH = 1000


def whose_wait_is_over(stock: Stock) -> Q | None:
    """A raffle is over once its units are all paid for. A waiting list lasts as long as its sale."""
    offer, sale = stock.offer, stock.offer.sale
    is_gone = not (stock.available or stock.held)
    if sale.state == SaleState.ENDED or offer.withdrawn_at or (is_gone and not sale.has_waitlist):
        return Q()
    if is_gone:
        return Q(place__isnull=False)
    return None if sale.has_waitlist else Q(place=None)


def close_line(stock: Stock) -> bool:
    """One batch, from the back, so that a unit that returns meanwhile still goes to the front."""
    if (whose := whose_wait_is_over(stock)) is None:
        return False
    last = Entry.objects.filter(whose, offer=stock.pk).waiting().reverse()
    if not last.exists():
        return False
    with transaction.atomic(durable=True):
        if not (locks.try_to_advance(stock.offer.sale_id) and (count := _close(last))):
            return False
        # A refund or a restock may have given them a chance after all.
        if whose_wait_is_over(Stock.objects.select_for_update().get(pk=stock.pk)) != whose:
            transaction.set_rollback(True)
            return False
        change_line(stock.pk, people=-count)
    return True


def never_to_be_drawn() -> QuerySet[Offer]:
    """Offers with entries, whose raffle has ended or is a raffle no more, or that are withdrawn from it."""
    undrawn = Offer.objects.filter(sale__draw__isnull=False, sale__draw__drawn_at=None)
    is_off = Q(sale__draws_at=None) | Q(sale__ends_at__lte=timezone.now()) | Q(withdrawn_at__isnull=False)
    entered = Entry.objects.filter(sale=OuterRef("sale"), offer=OuterRef("pk"), state=State.ENTERED)
    return undrawn.filter(is_off, Exists(entered))


def call_off(sale: Sale) -> bool:
    """One batch of those entries."""
    if not (offers := list(never_to_be_drawn().filter(sale=sale))):
        return False
    entered = Entry.objects.filter(offer__in=offers, state=State.ENTERED)
    with transaction.atomic(durable=True):
        return locks.try_to_advance(sale.pk) and bool(_close(entered))


def _close(entries: EntryQuerySet) -> int:
    ids = list(entries.select_for_update(no_key=True).values_list("id", flat=True)[:BATCH])
    Entry.objects.filter(pk__in=ids).update(state=State.CLOSED)
    mail.tell(mail.mail_line_over, ids)
    return len(ids)
