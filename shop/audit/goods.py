"""Stock, limits and totals, each against what the order lines say."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import BigIntegerField, Count, F, Max, Q, QuerySet, Sum
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from shop.inventory.models import Stock
from shop.orders.models import COUNTS_TOWARDS_LIMIT, Order, OrderLine, Status
from shop.payments.models import Refund
from shop.sales.models import Offer, Sale

HELD = Q(order__status=Status.HELD)
SOLD = Q(order__status__in=[Status.PAID, Status.FULFILLED]) | Q(order__status=Status.REFUNDED, order__restocked=False)
# The sum of those of an order's stored adjustments that contain some JSON, or null before it is priced.
ADJUSTMENTS = """
    CASE WHEN stored_adjustments IS NOT NULL THEN (
        SELECT coalesce(sum((each ->> 'amount')::bigint), 0)::bigint
        FROM jsonb_array_elements(stored_adjustments) AS each WHERE each @> %s::jsonb
    ) END
"""


def stock_differences(sales: QuerySet[Sale]) -> Iterator[str]:
    lines = OrderLine.objects.filter(offer__sale__in=sales).order_by().values_list("offer")
    held, sold = (dict(lines.filter(kind).annotate(Sum("quantity"))) for kind in (HELD, SOLD))
    restocked = _restocked_in_part(sales)
    offers = Offer.objects.filter(sale__in=sales).select_related("sale", "variant", "stock")
    for offer in offers.annotate(put_up=Sum("adjustments__units", default=0)):
        name, stock = f"{offer.sale.slug} {offer.variant.sku}", getattr(offer, "stock", Stock())
        recount = {"held": held.get(offer.pk, 0), "sold": sold.get(offer.pk, 0) - restocked[offer.pk]}
        taken = sum(recount.values())
        if taken > offer.put_up:
            yield f"{name}: oversold, with {taken} units in orders and {offer.put_up} put up"
        recount["held"] += stock.kept  # These have no order yet. entries.py checks how many there should be.
        for pile, count in {"available": offer.put_up - taken - stock.kept, **recount}.items():
            if getattr(stock, pile) != count:
                yield f"{name}: stock says {getattr(stock, pile)} {pile}, the recount says {count}"


def limit_differences(orders: QuerySet[Order]) -> Iterator[str]:
    """By the limit that each order was placed under, since staff may lower it later."""
    lines = OrderLine.objects.filter(order__in=orders.filter(status__in=COUNTS_TOWARDS_LIMIT)).order_by()
    holdings = lines.values_list("order__sale__slug", "order__customer", "product").annotate(
        units=Sum("quantity"), limit=Max("order__limit"), unlimited=Count("id", filter=Q(order__limit=None))
    )
    for slug, customer, product, units, limit, _ in holdings.filter(units__gt=F("limit"), unlimited=0):
        yield f"{slug}: customer {customer} has {units} of product {product}, over the limit of {limit}"


def total_differences(orders: QuerySet[Order]) -> Iterator[str]:
    goods = Sum(F("lines__price") * F("lines__quantity"), default=0)
    added = _adjustments("{}") - _adjustments('{"included": true}')
    due = goods + Coalesce(added, "shipping_fee", output_field=BigIntegerField())
    recounted = orders.values_list("id", "total").annotate(due=due, size=Count("lines"))
    for order_id, total, due, size in recounted.filter(~Q(total=F("due")) | Q(size=0)):
        yield f"order {order_id}: its total is {total}, but its {size} lines and adjustments come to {due}"

    priced = orders.filter(stored_adjustments__isnull=False).annotate(named=_adjustments('{"kind": "shipping"}'))
    for order_id, fee, named in priced.exclude(shipping_fee=F("named")).values_list("id", "shipping_fee", "named"):
        yield f"order {order_id}: its shipping fee is {fee}, but its shipping lines come to {named}"


def _adjustments(containing: str) -> RawSQL:
    return RawSQL(ADJUSTMENTS, [containing], output_field=BigIntegerField())


def _restocked_in_part(sales: QuerySet[Sale]) -> Counter[int]:
    """By offer id, for the orders that still count as sold."""
    refunds = Refund.objects.filter(order__sale__in=sales, restock=True, order__restocked=False)
    offers = dict(OrderLine.objects.filter(order__in=refunds.values("order")).values_list("id", "offer"))
    restocked: Counter[int] = Counter()
    for units in refunds.values_list("units", flat=True):
        for line_id, count in units.items():
            restocked[offers.get(int(line_id), 0)] += count
    return restocked
