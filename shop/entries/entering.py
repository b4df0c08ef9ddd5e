"""What a shopper does: enter a raffle or join a waiting list, ask how they stand, and leave."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.accounts.identity import Identity
from shop.accounts.models import User
from shop.checkout.draft import wait_for_orders_in_flight
from shop.checkout.precheck import NOT_OPEN
from shop.checkout.refusals import NotOpen
from shop.eligibility.rules import Attempt, NotAllowed, Step, ask_rules
from shop.infra.refusals import Invalid, NotFound
from shop.inventory.models import Stock
from shop.inventory.moving import change_line
from shop.orders.models import COUNTS_TOWARDS_LIMIT, Status
from shop.sales.gone import JUST_WITHDRAWN, refusing_what_is_gone
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability, SaleTerms, takes_entries
from shop.waiting.eligibility import confirm_eligible

from . import locks, mail
from .advancing import advance_if_possible
from .drawing import draw_of
from .models import Draw, Entry, EntryQuerySet, State
from .refusals import AlreadyEntered, AlreadySettled, EntriesClosed, InStock, NoLine

MOST_COUNTED = 5000  # Of those ahead. Counting further would cost more than it tells.


@dataclass(frozen=True)
class Standing:
    entry: Entry
    state: Literal["waiting", "offered", "over"]
    position: int | None = None  # 1 is next. None before the draw, and behind MOST_COUNTED.

    @property
    def is_to_be_paid(self) -> bool:
        return self.entry.order is not None and self.entry.order.current_status == Status.HELD


@refusing_what_is_gone()
def enter(availability: Availability, shopper: Identity, sku: str) -> Entry:
    """Entering again keeps the place. In a raffle, another SKU takes the first one's place on the same ticket."""
    sale, now = availability.sale, timezone.now()
    if not (sale.draws_at or sale.has_waitlist):
        raise NoLine
    if sku not in availability.offers:
        raise Invalid({"sku": _("%(sku)s is not in this sale.") % {"sku": sku}})
    offer_id = availability.offers[sku].id
    if entry := _under_way(_entries_of([shopper.user_id], sale.id).filter(offer=offer_id)):
        return entry
    if reason := NOT_OPEN.get(sale.state(now)):
        raise NotOpen(_(reason))
    if not (takes_entries(sale, now) or sale.has_waitlist):
        raise EntriesClosed
    confirm_eligible(sale, shopper)
    ask_rules(Attempt(Step.ENTER, sale, shopper, {sku: 1}))
    return (_enter_raffle if takes_entries(sale, now) else _join_list)(sale, shopper, offer_id)


def _enter_raffle(sale: SaleTerms, shopper: Identity, offer_id: int) -> Entry:
    draw_of(sale.id)
    with transaction.atomic(durable=True):
        of_aliases = _lock_person(shopper, sale)
        locks.hold_off_draw(sale.id)
        if Draw.objects.filter(pk=sale.id, drawn_at__isnull=False).exists():
            raise EntriesClosed
        if of_aliases.exclude(ticket=None).exists():
            raise AlreadyEntered
        entry = _entries_of([shopper.user_id], sale.id).exclude(ticket=None).first()
        entry = entry or Entry(sale_id=sale.id, customer_id=shopper.user_id, ticket=uuid.uuid4())
        entry.offer_id, entry.state = offer_id, State.ENTERED
        entry.save()
    return entry


def _join_list(sale: SaleTerms, shopper: Identity, offer_id: int) -> Entry:
    if sale.draws_at and not draw_of(sale.id).drawn_at:
        raise EntriesClosed
    with transaction.atomic(durable=True):
        of_aliases = _lock_person(shopper, sale)
        # The first of two taps may have just joined.
        if entry := _under_way(_entries_of([shopper.user_id], sale.id).filter(offer=offer_id)):
            return entry
        if _under_way(of_aliases.filter(offer=offer_id)):
            raise AlreadyEntered
        locks.share_sale(sale.id)
        # Under this lock a unit comes back either before, to be bought, or after, to be kept. It orders the ids too.
        if (stock := Stock.objects.select_for_update().filter(pk=offer_id).first()) is None:
            raise NotFound(_(JUST_WITHDRAWN))
        if stock.available:
            raise InStock
        entry = Entry(sale_id=sale.id, offer_id=offer_id, customer_id=shopper.user_id, state=State.WAITING)
        entry.save()
        change_line(offer_id, people=1)
    return entry


def leave(entry: Entry) -> Standing:
    """It changes nothing if a unit has been offered meanwhile. Cancelling the order declines that."""
    with transaction.atomic(durable=True):
        mine = _lock_entry(entry)
        if mine.filter(state=State.WAITING).update(state=State.LEFT):
            change_line(mine.get().offer_id, people=-1)  # Read again: a raffle's entry can change its offer.
        else:
            mine.filter(state=State.ENTERED).delete()
    left = mine.first()
    return standing_of(left) if left else Standing(entry, "over")


def remove_entry(*, entry_id: int, record: Callable[[], object] = lambda: None) -> None:
    """As staff. The entrant is told, and cannot enter this sale again. `record` notes who did it, in this commit."""
    entry = Entry.objects.get(pk=entry_id)
    with transaction.atomic(durable=True):
        theirs = _lock_entry(entry)
        was_in_line = theirs.filter(state=State.WAITING).update(state=State.REMOVED)
        if not (was_in_line or theirs.filter(state=State.ENTERED).update(state=State.REMOVED)):
            raise AlreadySettled
        record()
        mail.tell(mail.mail_line_over, [entry_id])
        if was_in_line:
            change_line(theirs.get().offer_id, people=-1)


def _lock_entry(entry: Entry) -> EntryQuerySet:
    """Neither an offer nor the draw can then change it."""
    User.objects.select_for_update(no_key=True).get(pk=entry.customer_id)
    locks.hold_off_draw(entry.sale_id)
    return Entry.objects.filter(pk=entry.pk)


def standings(sale: SaleTerms, customer_id: int) -> list[Standing]:
    """Their latest entry for each offer: any that is offered first, and any that is over last."""
    entries = _entries_of([customer_id], sale.id)
    for offer_id in entries.unsettled().values_list("offer", flat=True):
        advance_if_possible(sale.id, offer_id=offer_id)
    latest = {entry.offer_id: entry for entry in entries.order_by("id")}
    found = [standing_of(entry) for entry in latest.values()]
    return sorted(found, key=lambda each: (["offered", "waiting", "over"].index(each.state), -each.entry.pk))


def standing_of(entry: Entry) -> Standing:
    if entry.order:
        return Standing(entry, "offered" if entry.order.current_status in COUNTS_TOWARDS_LIMIT else "over")
    if not entry.is_unsettled or entry.sale.state == SaleState.ENDED:
        return Standing(entry, "over")
    if entry.state == State.ENTERED:
        return Standing(entry, "waiting")
    earlier = Q(place__lt=entry.place) if entry.place else Q(place__isnull=False) | Q(id__lt=entry.pk)
    ahead = Entry.objects.filter(earlier, offer=entry.offer_id).waiting()[:MOST_COUNTED].count()
    return Standing(entry, "waiting", ahead + 1 if ahead < MOST_COUNTED else None)


def _entries_of(customer_ids: list[int], sale_id: int) -> EntryQuerySet:
    # "+ 0" rules out the index by sale, which the planner takes for empty when a raffle has just opened.
    entries = Entry.objects.alias(of_sale=F("sale_id") + 0).filter(customer__in=customer_ids, of_sale=sale_id)
    return entries.select_related("sale", "order", "offer__variant__product")


def _under_way(entries: EntryQuerySet) -> Entry | None:
    is_held = Q(order__status=Status.HELD, order__expires_at__gt=timezone.now())
    return next(iter(entries.unsettled() | entries.filter(is_held)), None)


def _lock_person(shopper: Identity, sale: SaleTerms) -> EntryQuerySet:
    """Lock their account and its aliases, as checkout does. Returns the aliases' entries."""
    wait_for_orders_in_flight(shopper)
    accounts = list(User.objects.aliases_of(shopper.user_id).values_list("pk", flat=True))
    entries = _entries_of(accounts, sale.id)
    if entries.filter(state=State.REMOVED).exists():
        raise NotAllowed
    return entries.exclude(customer=shopper.user_id)
