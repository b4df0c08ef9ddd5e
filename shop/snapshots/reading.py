"""Read a sale's snapshot. About once a second, one reader rebuilds it from the rows."""

import re
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import OperationalError
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from redis import RedisError

from shop.catalog.models import PriceCurrency
from shop.infra.quarantine import is_quarantined
from shop.infra.ratelimits.allowances import take_unspent
from shop.infra.refusals import Busy, Unavailable
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock
from shop.orders.models import Order
from shop.orders.steps import lapse_holds
from shop.sales.models import Sale

from . import store
from .availability import Availability, OfferTerms, SaleTerms

SLUG = re.compile(r"[\w-]{1,50}", re.ASCII)
WAIT_SECONDS = 3
KEYS_AT_A_TIME = 5000
# Keys that Redis lost in a failover are newer than its `keys_until`, give or take the nodes' clocks.
CLOCK_SLACK = timedelta(seconds=2)


def current_availability(slug: str) -> Availability:
    """For public pages, which keep working from PostgreSQL while Redis is away."""
    try:
        return read_snapshot(slug)
    except RedisError:
        availability = _load(slug) or ((moved := _moved_to(slug)) and _load(moved.slug)) or None
        return replace(_fit_to_show(availability), without_redis=True)


def preview_availability(sale: Sale) -> Availability:
    """For staff: straight from the rows, since a draft has no snapshot."""
    return _fit_to_show(_read_rows(Sale.objects.filter(pk=sale.pk)))


def read_snapshot(slug: str, *, skus: Collection[str] = (), digest: str = "", to_order: bool = False) -> Availability:
    """`skus` spares reading the other offers, unless the sale has a waiting room, which admits by all of them.

    The same round trip looks for an idempotency key's `digest`, and spends the request's unspent rate limits.
    A former address gives the sale too, so go on with the answer's slug.
    """
    if not SLUG.fullmatch(slug):
        raise store.NoSuchSale
    deadline, read = time.monotonic() + WAIT_SECONDS, partial(store.read, skus=skus, digest=digest, to_order=to_order)
    while not isinstance(answer := read(slug, spend=take_unspent()), Availability):
        if time.monotonic() > deadline:
            raise Busy
        if answer is None:
            time.sleep(0.01)
            continue
        if isinstance(answer, store.Moved):
            slug = answer.slug
            continue
        try:
            _rebuild(slug, answer)
        except OperationalError:
            store.report_failure(slug)
            raise
    return _fit_to_show(answer)


def _fit_to_show(availability: Availability | None) -> Availability:
    if availability is None:
        raise store.NoSuchSale
    if availability.sale.currency not in {None, settings.CURRENCY}:  # It was changed under this node.
        raise Unavailable
    return availability


def _rebuild(slug: str, rebuild: store.Rebuild) -> None:
    now, keys = timezone.now(), None
    availability = _load(slug)
    if availability is None and (moved := _moved_to(slug)):
        store.redirect(slug, rebuild, moved)
        return
    if availability and availability.sale.has_lapsed_holds(now):
        # So that the page shows their units again with every worker down. Trouble here must not stop the sale.
        with suppress(OperationalError, OutOfStock):
            lapse_holds(Order.objects.filter(sale_id=availability.sale.id), wait=False)
        availability = _load(slug)
    if availability:
        is_the_same_sale = rebuild.sale_id == availability.sale.id
        keys = _next_keys(availability.sale.id, since=rebuild.keys_until if is_the_same_sale else None, now=now)
    store.replace(slug, rebuild, availability, keys)


def _next_keys(sale_id: int, *, since: datetime | None, now: datetime) -> store.Keys:
    """A batch at a time, since a shopper is waiting and a sale may have millions."""
    orders = Order.objects.filter(sale_id=sale_id).order_by("created_at")
    if since:
        orders = orders.filter(created_at__gte=since - CLOCK_SLACK)
    rows = list(orders.values_list("customer", "idempotency_key", "created_at")[:KEYS_AT_A_TIME])
    more_to_come = len(rows) == KEYS_AT_A_TIME
    until = min(now, rows[-1][2] + CLOCK_SLACK) if more_to_come else now
    return store.Keys([store.key_digest(customer, key) for customer, key, _ in rows], until, more_to_come)


def _moved_to(slug: str) -> store.Moved | None:
    sales = Sale.objects.published().filter(former_slugs__contains=[slug]).order_by("-starts_at")
    return store.Moved(current) if (current := sales.values_list("slug", flat=True).first()) else None


def _load(slug: str) -> Availability | None:
    """A draft is left out here, so Redis, and all that reads it, knows no more of one than of a mistyped address."""
    return _read_rows(Sale.objects.published().filter(slug=slug))


def _read_rows(sales: QuerySet[Sale]) -> Availability | None:
    revision = time.time_ns() // 1000  # Used only while Redis, which keeps the real one, is away.
    next_lapse = Order.objects.held().filter(sale=OuterRef("id")).order_by("expires_at").values("expires_at")[:1]
    currency = PriceCurrency.objects.values("code")
    sales = sales.annotate(next_lapse=Subquery(next_lapse), currency=Subquery(currency))
    terms = sales.values(*SaleTerms.__annotations__).first()
    if terms is None:
        return None
    terms["paused"] |= is_quarantined()
    offers, levels = {}, {}
    on_sale = Stock.objects.filter(offer__sale=terms["id"], offer__withdrawn_at=None)
    for stock in on_sale.select_related("offer__variant__product"):
        offer, variant = stock.offer, stock.offer.variant
        offers[variant.sku] = OfferTerms(offer.id, variant.product_id, variant.full_name, offer.price)
        levels[variant.sku] = stock.level
    return Availability(SaleTerms(**terms), offers, levels, revision)
