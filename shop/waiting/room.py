"""Joining a sale's queue, asking for one's place, and using one's turn. Only joining costs SQL."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Literal

from django.db import OperationalError
from django.utils import timezone
from redis import RedisError

from shop.accounts.identity import Identity
from shop.eligibility.rules import Attempt, Step, ask_rules
from shop.infra.refusals import Busy, NotSignedIn, Refusal
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability
from shop.snapshots.reading import read_snapshot

from . import line
from .challenges import check_solution
from .eligibility import confirm_eligible
from .line import Place, State
from .progress import Progress
from .refusals import KeptForOthers, NotAdmitted

log = logging.getLogger(__name__)

WAIT_SECONDS = 2
RUSH = 100  # Shoppers waiting.


def find_place(availability: Availability, shopper: Identity, *, polls: bool = False) -> Place:
    """Places are kept when a sale has sold out or ended, in case staff bring it back."""
    if not availability.sale.queue_rate:
        return Place(State.ADMITTED, position=0)
    return line.ask(availability, shopper.user_id, polls=polls)


def join_queue(availability: Availability, shopper: Identity, *, solution: str = "", polls: bool = False) -> Place:
    """Joining again changes nothing, until the turn is over. Nobody joins a sale that has sold out or ended."""
    sale, now = availability.sale, timezone.now()
    if availability.is_sold_out(now) or sale.state(now) == SaleState.ENDED:
        return find_place(availability, shopper, polls=polls)
    if not sale.queue_rate:
        ask_rules(Attempt(Step.JOIN, sale, shopper))
        return find_place(availability, shopper)
    try:
        ask_rules(Attempt(Step.JOIN, sale, shopper))
        if sale.asks_challenge:
            check_solution(sale, shopper, solution)
        if not (shopper.was_confirmed and _is_opening_rush(availability, now)):
            confirm_eligible(sale, shopper)
    except NotSignedIn:
        raise
    except Refusal:
        if (place := find_place(availability, shopper, polls=polls)).is_lacking:
            raise
        return place
    return line.ask(availability, shopper.user_id, join=True, polls=polls)


def _is_opening_rush(availability: Availability, now: datetime) -> bool:
    """No hold can have lapsed yet, so the query would only repeat what the session says. Checkout makes it anyway."""
    sale, crowd = availability.sale, Progress.last_published(availability).crowd
    return crowd >= RUSH and now < sale.starts_at + timedelta(seconds=sale.hold_seconds)


@contextmanager
def using_turn(availability: Availability, shopper: Identity, *, units: int) -> Iterator[None]:
    """Around the writing of an order and the publishing of its stock."""
    give_up_at = time.monotonic() + WAIT_SECONDS
    # Whether there are enough may depend on orders that are being written.
    while (answer := line.order(availability, shopper.user_id, units, "begin")) == "wait":
        if time.monotonic() > give_up_at:
            raise Busy
        time.sleep(0.02)
    if answer != "go":
        raise NotAdmitted if answer == "no_turn" else KeptForOthers

    outcome: Literal["placed", "failed"] = "failed"
    try:
        yield
        outcome = "placed"
    finally:
        try:
            line.order(read_snapshot(availability.sale.slug), shopper.user_id, units, outcome)
        except (RedisError, OperationalError, Refusal) as error:  # The order stands. Its turn will run out.
            log.warning("turn_not_ended", extra={"error": error})
