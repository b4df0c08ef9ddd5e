"""What an order consists of, written once for every strategy."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext as _
from psycopg.errors import ForeignKeyViolation

from shop.accounts.identity import Identity
from shop.infra.refusals import NotFound, NotSignedIn
from shop.infra.statements import Statement, call, insert, refused_with, send
from shop.inventory.models import NEVER_OVERSOLD
from shop.inventory.moving import OutOfStock
from shop.orders.models import ONE_ORDER_FOR_A_KEY, Order, OrderLine
from shop.orders.refusals import LimitReached
from shop.sales.gone import JUST_WITHDRAWN
from shop.snapshots.availability import Availability, SaleTerms
from shop.snapshots.store import NoSuchSale
from shop.waiting.eligibility import INELIGIBLE

from .refusals import NotOpen
from .request import OrderRequest

# Django leaves foreign keys for the commit, by when the stock row would be locked.
_CHECK_FOREIGN_KEYS = Statement("SET CONSTRAINTS ALL IMMEDIATE")


class AlreadyPlaced(Exception):
    """The customer has an order with this key."""


class OwnHoldLapsed(Exception):
    """The limit is taken up by a hold whose time is over."""


@dataclass(frozen=True)
class Draft:
    buyer: Identity
    sale: SaleTerms
    order: Order
    lines: list[OrderLine]

    @property
    def units(self) -> dict[int, int]:
        """By offer id, in the order in which stock rows must be locked."""
        return dict(sorted((line.offer_id, line.quantity) for line in self.lines))

    def save(self, *then: Statement) -> list[tuple[Any, ...]]:
        """Check and write everything but the stock, in one round trip. Returns the rows of the extra statements."""
        order = self.order
        checks = call(  # In checks.sql.
            "check_order",
            customer=order.customer_id,
            sale=order.sale_id,
            offers=[line.offer_id for line in self.lines],
            products=[line.product_id for line in self.lines],
            most=order.limit,
            lapse_limit=self.sale.lapse_limit,
            moment=order.created_at,
        )
        try:
            return send(
                _lock_customer(self.buyer),
                insert([order]),  # Before the other checks: a replay comes before every refusal.
                insert(self.lines),
                checks,
                _CHECK_FOREIGN_KEYS,
                *then,
            )
        except DatabaseError as error:
            if meaning := self._meaning_of(error):
                raise meaning from error
            raise

    def _meaning_of(self, error: DatabaseError) -> Exception | None:
        if isinstance(error.__cause__, ForeignKeyViolation) or refused_with(error) == "withdrawn":
            return NotFound(_(JUST_WITHDRAWN))
        diagnosis = getattr(error.__cause__, "diag", None)
        meanings: dict[str | None, Exception] = {
            "not_signed_in": NotSignedIn(),
            "not_found": NoSuchSale(),
            "not_open": NotOpen(),
            "limit_reached": LimitReached(self.order.limit),
            "own_hold_lapsed": OwnHoldLapsed(),
            ONE_ORDER_FOR_A_KEY: AlreadyPlaced(),
            NEVER_OVERSOLD: OutOfStock(),
            **{code: refusal() for code, refusal in INELIGIBLE.items()},
        }
        return meanings.get(refused_with(error) or (diagnosis and diagnosis.constraint_name))


def wait_for_orders_in_flight(buyer: Identity) -> None:
    """Returns once no other node is in the middle of committing an order of this buyer's."""
    try:
        send(_lock_customer(buyer))
    except DatabaseError as error:
        if refused_with(error):
            raise NotSignedIn from error
        raise


def _lock_customer(buyer: Identity) -> Statement:
    return call("lock_customer", customer=buyer.user_id, session_hash=buyer.session_hash)


def draft_order(request: OrderRequest, availability: Availability) -> Draft:
    """A field that you add to `Order` or `OrderLine` gets its value here."""
    sale, now = availability.sale, timezone.now()
    wanted = [(sku, availability.offers[sku], quantity) for sku, quantity in request.quantities.items()]
    order = Order(
        customer_id=request.buyer.user_id,
        sale_id=sale.id,
        idempotency_key=request.key,
        currency=settings.CURRENCY,
        shipping_fee=sale.shipping_fee,
        total=sale.shipping_fee + sum(offer.price * quantity for _, offer, quantity in wanted),
        limit=sale.limit,
        created_at=now,
        expires_at=now + timedelta(seconds=sale.hold_seconds),
    )
    lines = [
        OrderLine(
            order=order,
            offer_id=offer.id,
            product_id=offer.product_id,
            sku=sku,
            name=offer.name,
            price=offer.price,
            quantity=quantity,
        )
        for sku, offer, quantity in wanted
    ]
    return Draft(request.buyer, sale, order, lines)
