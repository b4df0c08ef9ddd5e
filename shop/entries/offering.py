"""Turn the units that are kept for a line into ordinary holds for those at its front."""

import logging
import uuid
from collections.abc import Collection, Iterator
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from shop.accounts.identity import Identity
from shop.accounts.models import User
from shop.checkout.draft import Draft, draft_order
from shop.checkout.request import OrderRequest
from shop.eligibility.rules import Attempt, Step, ask_rules
from shop.infra.refusals import Busy, NotSignedIn, RateLimited, Refusal, Unavailable
from shop.infra.statements import Statement, insert, send
from shop.inventory.models import Stock
from shop.inventory.moving import change_line
from shop.sales.models import Offer, Sale, SaleState
from shop.snapshots.availability import Availability, SaleTerms

from . import locks, mail
from .models import Entry, State

log = logging.getLogger(__name__)

BATCH = 100  # Their accounts stay locked until its commit.
# The limit is taken up by a hold that has only just lapsed. They keep their place until its units are back.
NOT_YET = "own_hold_lapsed"
ALIASES = "SELECT id, aliases_of(id) FROM unnest(%s::bigint[]) AS id"
WHY_NOT = "SELECT id, why_not_offered(id, %s, %s, %s, %s, %s) FROM unnest(%s::bigint[]) AS id"  # In checks.sql.
MARK_OFFERED = """
    UPDATE entries_entry SET state = 'offered', order_id = hold.order_id
    FROM unnest(%s::bigint[], %s::uuid[]) AS hold (entry_id, order_id) WHERE id = hold.entry_id
"""


def offer_units(availability: Availability, sku: str) -> bool:
    """To one batch of people. Returns whether the line moved."""
    sale, offer = terms_of_an_offer(availability.sale), availability.offers[sku]
    availability = replace(availability, sale=sale)
    with transaction.atomic(durable=True):
        if not (locks.try_to_advance(sale.id) and _is_selling(sale.id, offer.id)):
            return False
        count = min(Stock.objects.get(pk=offer.id).kept, BATCH)
        front = list(Entry.objects.filter(offer=offer.id).waiting().select_related("customer")[:count])
        refused = {entry for entry in front if _rules_refuse(entry.customer, sale, sku)}

        offered: dict[Entry, Draft] = {}
        passed_over: list[int] = []
        front = list(_lock(front))
        reasons = _reasons_against(front, sale, offer.product_id)
        for entry in front:
            reason = "rule" if entry in refused else reasons[entry.customer_id]
            if reason == NOT_YET:
                break
            if reason:
                passed_over.append(entry.pk)
            else:
                request = OrderRequest(Identity.of(entry.customer), sale.slug, f"offered:{uuid.uuid4().hex}", {sku: 1})
                offered[entry] = draft_order(request, availability)
        if not (offered or passed_over):
            return False

        locks.share_sale(sale.id)
        _hold(offered)
        Entry.objects.filter(pk__in=passed_over).update(state=State.PASSED_OVER)
        mail.tell(mail.mail_offer, [entry.pk for entry in offered])
        mail.tell(mail.mail_line_over, passed_over)
        change_line(offer.id, people=-len(offered) - len(passed_over), offered=len(offered))
    log.info("units_offered", extra={"offer": offer.id, "offered": len(offered), "passed_over": len(passed_over)})
    return True


def terms_of_an_offer(sale: SaleTerms) -> SaleTerms:
    """Whoever must first find a mail has longer to pay."""
    return replace(sale, hold_seconds=sale.offer_seconds)


def _is_selling(sale_id: int, offer_id: int) -> bool:
    """The snapshot may not know yet that staff have stopped it."""
    sale = Sale.objects.published().filter(pk=sale_id, offers__in=Offer.objects.on_sale().filter(pk=offer_id)).first()
    return sale is not None and sale.state == SaleState.OPEN


def _rules_refuse(customer: User, sale: SaleTerms, sku: str) -> bool:
    try:
        ask_rules(Attempt(Step.ORDER, sale, Identity.of(customer), {sku: 1}))
    except (Busy, Unavailable, RateLimited):  # No answer, which must cost nobody their place.
        raise
    except NotSignedIn:  # The account is looked at again, under its lock.
        return False
    except Refusal:
        return True
    return False


def _lock(front: list[Entry]) -> Iterator[Entry]:
    """Lock their accounts as checkout does, so that an order of their own and this hold cannot each miss the other."""
    aliases = dict(send(Statement(ALIASES, [[entry.customer_id for entry in front]])))
    _lock_accounts({account for accounts in aliases.values() for account in accounts})
    seen: set[int] = set()
    # Read again: someone may have left meanwhile.
    for entry in Entry.objects.filter(pk__in=[each.pk for each in front]).waiting().select_related("customer"):
        if seen.intersection(aliases[entry.customer_id]):  # Since entering. The next batch sees the other's hold.
            return
        seen.update(aliases[entry.customer_id])
        yield entry


def _lock_accounts(ids: Collection[int]) -> None:
    list(User.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk").values("pk"))


def _reasons_against(entries: list[Entry], sale: SaleTerms, product_id: int) -> dict[int, str | None]:
    """By customer id, in one round trip."""
    terms = [sale.id, product_id, sale.limit, sale.lapse_limit, timezone.now()]
    return dict(send(Statement(WHY_NOT, [*terms, [entry.customer_id for entry in entries]])))


def _hold(offered: dict[Entry, Draft]) -> None:
    if not offered:
        return
    drafts = offered.values()
    orders = [draft.order for draft in drafts]
    send(
        insert(orders),
        insert([line for draft in drafts for line in draft.lines]),
        Statement(MARK_OFFERED, [[entry.pk for entry in offered], [order.id for order in orders]]),
    )
