"""Joining a sale's queue and asking for one's place. Only a first join costs SQL."""

import logging

from django.db import OperationalError
from django.utils import timezone
from redis import RedisError

from shop.accounts.identity import Identity
from shop.infra.refusals import Refusal
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability
from shop.snapshots.reading import read_snapshot

from . import line
from .challenges import check_solution
from .eligibility import confirm_eligible
from .line import Place, State
from .refusals import SaleEnded

log = logging.getLogger(__name__)


def find_place(availability: Availability, shopper: Identity) -> Place:
    sale = availability.sale
    # The line hears of a sell-out too, so that it stands still, and keeps its order in case of a restock.
    place = line.ask(availability, shopper.user_id) if sale.queue_rate else Place(State.ADMITTED, position=0)
    state = sale.state(timezone.now())
    if state != SaleState.UPCOMING and not any(each.available or each.held for each in availability.levels.values()):
        return Place(State.SOLD_OUT)
    if state == SaleState.ENDED:
        raise SaleEnded
    return place


def join_queue(availability: Availability, shopper: Identity, *, solution: str = "") -> Place:
    """Joining again changes nothing, until the turn is over."""
    place = find_place(availability, shopper)
    if not place.is_lacking:
        return place
    if availability.sale.asks_challenge:
        check_solution(availability.sale, shopper, solution)
    confirm_eligible(availability.sale, shopper)
    return line.ask(availability, shopper.user_id, join=True)


def update_admission(slug: str, availability: Availability | None = None) -> None:
    """Call it after a committed change that stops or starts admission, so that it counts from now."""
    try:
        availability = availability or read_snapshot(slug)
        if availability.sale.queue_rate:
            line.advance(availability)
    except (RedisError, OperationalError, Refusal) as error:  # The next shopper to ask will tell it.
        log.warning("admission_not_updated", extra={"error": error})
