"""What the product form and an import both check before they write."""

from collections.abc import Iterable, Mapping
from itertools import batched

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from .models import Variant
from .money import format_money

BATCH = 5000


def lock_skus() -> None:
    """Until the commit, nobody else adds or renames a SKU. No index can keep `t-s` from `T-S`: old shops have both."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('catalog.skus'))")


def lock_list_prices(variant_ids: Iterable[int]) -> dict[int, int]:
    """The prices as they will stay until the commit. Pricing an offer takes this lock too; checkout does not."""
    prices: dict[int, int] = {}
    for ids in batched(sorted(variant_ids), BATCH):
        prices.update(Variant.objects.select_for_update(no_key=True).filter(pk__in=ids).values_list("pk", "list_price"))
    return prices


def refused_list_prices(prices: Mapping[int, int]) -> dict[int, str]:
    """By variant id, why its list price cannot fall to this: shoppers would pay more in a sale that has not ended.

    Before writing, call `lock_list_prices` first, or a colleague may be saving such an offer just now.
    """
    reasons = {}
    unfinished = Q(offers__sale__ends_at=None) | Q(offers__sale__ends_at__gt=timezone.now())
    offered = Variant.objects.filter(unfinished, offers__price__gt=0, offers__withdrawn_at=None)
    for ids in batched(prices, BATCH):
        rows = offered.filter(pk__in=ids).order_by("offers__price")  # So that the dearest is the one named.
        for pk, sku, old, price, sale in rows.values_list(
            "pk", "sku", "list_price", "offers__price", "offers__sale__name"
        ):
            if prices[pk] < min(old, price):
                reasons[pk] = (
                    f"The sale “{sale}” offers {sku} at {format_money(price)}, so its list price cannot be "
                    f"{format_money(prices[pk])}. Lower the sale's price first, or withdraw the offer."
                )
    return reasons
