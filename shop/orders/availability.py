"""A sale's availability, from its snapshot in Redis. About once a second, one reader rebuilds it from the rows."""

import hashlib
import re
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError
from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from redis import RedisError

from shop.catalog.models import PriceCurrency
from shop.infra.quarantine import is_quarantined
from shop.infra.refusals import Busy, NotFound, Unavailable
from shop.inventory import snapshots
from shop.inventory.availability import Availability, Level, OfferTerms, SaleTerms
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock
from shop.sales.models import Sale

from .lapsing import lapse_holds
from .models import Order

WAIT_SECONDS = 3
# Marks that Redis lost in a failover are newer than its `marked_until`, give or take the nodes' clocks.
CLOCK_SLACK = timedelta(seconds=2)
NO_SUCH_SALE = gettext_noop("There is no such sale.")


def request_mark(customer_id: int, key: str) -> str:
    return hashlib.blake2b(f"{customer_id} {key}".encode(), digest_size=8).hexdigest()


def current_availability(slug: str) -> Availability:
    """For public pages, which keep working from PostgreSQL while Redis is away."""
    try:
        return read_snapshot(slug)[0]
    except RedisError:
        return _fit_to_show(_load(slug))


def read_snapshot(slug: str, *, skus: Collection[str] = (), mark: str = "") -> tuple[Availability, bool]:
    """The availability, and whether the mark is set."""
    if not re.fullmatch(r"[\w-]{1,50}", slug, re.ASCII):
        raise NotFound(_(NO_SUCH_SALE))
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        answer = snapshots.read(slug, skus=skus, mark=mark)
        if isinstance(answer, snapshots.Reading):
            return _fit_to_show(answer.availability), answer.marked
        if time.monotonic() > deadline:
            raise Busy
        if not answer:
            time.sleep(0.01)
            continue
        try:
            _rebuild(slug, answer)
        except OperationalError:
            snapshots.report_failure(slug)
            raise


def _fit_to_show(availability: Availability | None) -> Availability:
    if availability is None:
        raise NotFound(_(NO_SUCH_SALE))
    if availability.sale.currency not in {None, settings.CURRENCY}:  # It was changed under this node.
        raise Unavailable
    return availability


def _rebuild(slug: str, turn: snapshots.Turn) -> None:
    now = timezone.now()
    availability = _load(slug)
    orders = Order.objects.filter(sale_id=availability.sale.id) if availability else Order.objects.none()
    if availability and availability.sale.has_lapsed_holds(now):
        # So that the page shows their units again with every worker down. Trouble here must not stop the sale.
        with suppress(OperationalError, OutOfStock):
            lapse_holds(orders, wait=False)
        availability = _load(slug)
    if turn.marked_until:
        orders = orders.filter(created_at__gte=turn.marked_until - CLOCK_SLACK)
    marks = (request_mark(*request) for request in orders.values_list("customer", "idempotency_key"))
    snapshots.store(slug, turn, availability, marks=marks, marked_until=now)


def _load(slug: str) -> Availability | None:
    revision = time.time_ns() // 1000  # Used only while Redis, which keeps the real one, is away.
    next_lapse = Order.objects.held().filter(sale=OuterRef("id")).order_by("expires_at").values("expires_at")[:1]
    currency = PriceCurrency.objects.values("code")
    sales = Sale.objects.filter(slug=slug).annotate(next_lapse=Subquery(next_lapse), currency=Subquery(currency))
    terms = sales.values(*SaleTerms.__annotations__).first()
    if terms is None:
        return None
    terms["paused"] |= is_quarantined()
    offers, levels = {}, {}
    for stock in Stock.objects.filter(offer__sale=terms["id"]).select_related("offer__variant__product"):
        offer, variant = stock.offer, stock.offer.variant
        offers[variant.sku] = OfferTerms(offer.id, variant.product_id, variant.full_name, offer.price)
        levels[variant.sku] = Level.of(stock)
    return Availability(SaleTerms(**terms), offers, levels, revision)
