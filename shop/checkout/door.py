"""In a sale with a waiting room, only a shopper whose turn it is may order."""

from django.utils.translation import gettext

from shop.accounts.identity import Identity
from shop.infra.refusals import Refusal
from shop.inventory.availability import SaleTerms
from shop.orders.availability import read_snapshot
from shop.waiting.line import State
from shop.waiting.refusals import NotAdmitted, NotInQueue, SaleEnded
from shop.waiting.room import find_place

from .refusals import SoldOut


def refusal_at_the_door(sale: SaleTerms, buyer: Identity) -> Refusal | None:
    """It costs no SQL, and nothing at all in a sale with no waiting room."""
    if not sale.queue_rate:
        return None
    availability, _ = read_snapshot(sale.slug)  # The door moves by the stock of every offer.
    try:
        place = find_place(availability, buyer)
    except SaleEnded as refusal:
        return refusal
    match place.state:
        case State.ADMITTED:
            return None
        case State.WAITING:
            return NotAdmitted()
        case State.SOLD_OUT:
            return SoldOut(gettext("Everything in this sale is sold out."))
        case _:
            return NotInQueue()
