"""Refuse from the snapshot, with no SQL. In a sale, most requests end here."""

from collections import defaultdict
from collections.abc import Mapping

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from shop.accounts.identity import Identity
from shop.catalog.money import format_money
from shop.eligibility.rules import Attempt, Step, ask_rules
from shop.infra.refusals import Refusal
from shop.orders.refusals import LimitReached
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability, SaleTerms, takes_entries
from shop.waiting.line import State
from shop.waiting.refusals import NotAdmitted, NotInQueue, SaleEnded
from shop.waiting.room import find_place

from .refusals import AllHeld, NotOpen, PriceChanged, SoldOut
from .request import OrderRequest

NOT_OPEN = {
    SaleState.UPCOMING: gettext_noop("This sale has not started yet."),
    SaleState.PAUSED: gettext_noop("This sale is paused. Try again later."),
    SaleState.ENDED: gettext_noop("This sale has ended."),
}


def precheck(availability: Availability, request: OrderRequest) -> None:
    sale, quantities, now = availability.sale, request.quantities, timezone.now()
    if reason := NOT_OPEN.get(sale.state(now)):
        raise NotOpen(_(reason))
    if takes_entries(sale, now):
        raise NotOpen(_("This sale is a raffle. Enter it for a chance to buy."))
    check_buyer(availability, request)

    by_product: dict[int, int] = defaultdict(int)
    for sku, quantity in quantities.items():
        by_product[availability.offers[sku].product_id] += quantity
    if sale.limit and max(by_product.values()) > sale.limit:
        raise LimitReached(sale.limit)

    refusal = shortage(availability, quantities)
    if refusal and not (isinstance(refusal, AllHeld) and sale.has_lapsed_holds(now)):
        raise refusal
    check_prices(availability, request)


def check_buyer(availability: Availability, request: OrderRequest) -> None:
    ask_rules(Attempt(Step.ORDER, availability.sale, request.buyer, request.quantities))
    if refusal := admission_refusal(availability, request.buyer):
        raise refusal


def check_prices(availability: Availability, request: OrderRequest) -> None:
    """The order is written with this snapshot's prices, so no later change can come between."""
    for sku, seen in request.prices.items():
        if (offer := availability.offers[sku]).price > seen:
            facts = {"name": offer.name, "price": format_money(offer.price)}
            raise PriceChanged(_("The price of %(name)s has gone up to %(price)s. Nothing was ordered.") % facts)
    if request.shipping_fee is not None and (fee := availability.sale.shipping_fee) > request.shipping_fee:
        raise PriceChanged(_("Shipping has gone up to %(price)s. Nothing was ordered.") % {"price": format_money(fee)})


def admission_refusal(availability: Availability, buyer: Identity) -> Refusal | None:
    """In a sale with a waiting room, only a shopper whose turn it is may order."""
    if not availability.sale.queue_rate:
        return None
    if availability.is_sold_out(now := timezone.now()):
        return SoldOut(_("Everything in this sale is sold out."))
    if availability.sale.state(now) == SaleState.ENDED:
        return SaleEnded()
    place = find_place(availability, buyer)
    if place.is_lacking:
        return NotInQueue()
    return NotAdmitted() if place.state == State.WAITING else None


def shortage(availability: Availability, quantities: Mapping[str, int]) -> Refusal | None:
    """Why there are too few units, if there are."""
    refusal = None
    for sku, quantity in quantities.items():
        name, level = availability.offers[sku].name, availability.levels[sku]
        facts = {"name": name, "count": level.available}
        if level.available + level.held < quantity:
            return SoldOut((_too_few(availability.sale) if level.available else _("%(name)s is sold out.")) % facts)
        if level.available < quantity:
            if level.available:
                held = _too_few(availability.sale) + " " + _("The rest are held for other buyers.")
            else:
                held = _("All units of %(name)s are held for other buyers.")
            refusal = AllHeld(held % facts + " " + _("Some may come back if they are not paid for."))
    return refusal


def _too_few(sale: SaleTerms) -> str:
    return (
        _("There are not that many left of %(name)s.") if sale.hides_counts else _("Only %(count)s left of %(name)s.")
    )
