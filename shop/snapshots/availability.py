"""What a sale has to offer at one moment. It is advice, at most two seconds old: PostgreSQL decides."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from shop.sales.models import LONG_AGO, OFFER_SECONDS, Sale, SaleState


class Level(NamedTuple):
    version: int
    available: int
    held: int
    sold: int

    def without_counts(self) -> "Level":
        """Only whether some are left, all are held, or all are sold."""
        return Level(0, min(self.available, 1), 0 if self.available else min(self.held, 1), 0)


@dataclass(frozen=True)
class SaleTerms:
    id: int
    slug: str
    starts_at: datetime
    ends_at: datetime | None
    paused: bool
    limit: int | None
    hold_seconds: int
    shipping_fee: int
    ships_to: list[str]
    lapse_limit: int | None
    queue_rate: float | None  # None if the sale has no waiting room.
    turn_seconds: int
    asks_challenge: bool
    next_lapse: datetime | None
    currency: str | None = None  # Of its prices.
    name: str = ""
    published_at: datetime | None = LONG_AGO  # A draft has no snapshot: only its preview has terms.
    hides_counts: bool = False
    draws_at: datetime | None = None  # None unless the sale is a raffle.
    has_waitlist: bool = False
    offer_seconds: int = OFFER_SECONDS
    needs_code: bool = False
    public_at: datetime | None = None
    refuses_throwaway_mail: bool = False

    def state(self, now: datetime) -> SaleState:
        return SaleState.at(now, starts_at=self.starts_at, ends_at=self.ends_at, paused=self.paused)

    def is_private(self, now: datetime) -> bool:
        """Whether only shoppers with access may take part."""
        return self.needs_code and (self.public_at is None or now < self.public_at)

    def has_lapsed_holds(self, now: datetime) -> bool:
        return self.next_lapse is not None and self.next_lapse <= now


def takes_entries(sale: Sale | SaleTerms, now: datetime | None = None) -> bool:
    """Whether it is a raffle that is still to be drawn."""
    return sale.draws_at is not None and (now or timezone.now()) < sale.draws_at


@dataclass(frozen=True)
class OfferTerms:
    id: int
    product_id: int
    name: str
    price: int


@dataclass(frozen=True)
class Availability:
    sale: SaleTerms
    offers: dict[str, OfferTerms]  # By SKU, as is `levels`.
    levels: dict[str, Level]
    revision: int = 0  # When any of the above last changed, in microseconds.
    key_was_seen: bool = False  # The idempotency key that the reader asked about. It may have made an order.
    keys_are_missing: bool = False  # Redis has lost some, and not all are back yet.
    key_is_remembered: bool = False  # By this very reading, so the next will see it.
    without_redis: bool = False  # Read straight from PostgreSQL. Nobody can order meanwhile.
    queue: str | None = None  # What the waiting room last made public, as JSON.

    @property
    def may_have_ordered(self) -> bool:
        return self.key_was_seen or self.keys_are_missing

    @property
    def offers_in_order(self) -> list[tuple[str, OfferTerms]]:
        """With their SKUs, as staff added them."""
        return sorted(self.offers.items(), key=lambda item: item[1].id)

    @property
    def shown_levels(self) -> dict[str, Level]:
        """What may reach a shopper."""
        if self.sale.hides_counts:
            return {sku: level.without_counts() for sku, level in self.levels.items()}
        return self.levels

    @property
    def available(self) -> int:
        return sum(level.available for level in self.levels.values())

    @property
    def unsold(self) -> int:
        return sum(level.available + level.held for level in self.levels.values())

    def is_sold_out(self, now: datetime) -> bool:
        return now >= self.sale.starts_at and not self.unsold

    def version(self, now: datetime) -> int:
        """Rises with every change, and also when the clock opens or ends the sale. It is the same on every node."""
        return self.revision + sum(1 for moment in (self.sale.starts_at, self.sale.ends_at) if moment and moment <= now)
