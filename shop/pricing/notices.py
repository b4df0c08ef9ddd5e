"""What pages say about shipping and tax before there is an address. Checkout's pages read it with no SQL."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from django.core.cache import cache
from django.utils import timezone

from shop.infra.recent import recent
from shop.sales.countries import countries

from .models import DiscountCode, ShippingRate, TaxRate
from .shipping import rate_to

CACHE_KEY, FRESH_SECONDS = "pricing", 5


@dataclass(frozen=True)
class Notice:
    lowest_fee: int
    fee_varies: bool = False  # By country.
    free_from: int | None = None  # Only if it is the same everywhere.
    has_rates: bool = False  # So the sale's own fee may not be what an order pays.
    includes_tax: bool = False
    adds_tax: bool = False
    takes_codes: bool = False

    @property
    def known_fee(self) -> int:
        """What a preview may count on."""
        return 0 if self.has_rates else self.lowest_fee

    @property
    def waits_for_address(self) -> bool:
        return self.has_rates or self.adds_tax


@dataclass(frozen=True)
class Rates:
    """The whole shop's. A sale's id is None where something is for every sale."""

    shipping: tuple[ShippingRate, ...] = ()
    taxes: tuple[tuple[int | None, str, bool], ...] = ()  # The sale, the country, and whether it is included.
    sales_with_codes: tuple[int | None, ...] = ()
    read_at: float = 0

    def for_shop(self) -> Notice:
        kinds = {included for _sale, _country, included in self.taxes}
        return Notice(0, includes_tax=True in kinds, adds_tax=False in kinds)

    def for_sale(self, sale_id: int, shipping_fee: int, ships_to: Collection[str]) -> Notice:
        mine, destinations = {sale_id, None}, ships_to or countries()
        rates = [rate for rate in self.shipping if rate.sale_id in mine]
        used = {rate_to(country, rates) for country in destinations} if rates else {None}
        fees = {rate.fee if rate else shipping_fee for rate in used}
        thresholds = {rate.free_from if rate else None for rate in used}
        own = {country for sale, country, _included in self.taxes if sale == sale_id}
        kinds = {
            included
            for sale, country, included in self.taxes
            if country in destinations and sale == (sale_id if country in own else None)
        }
        return Notice(
            lowest_fee=min(fees),
            fee_varies=len(fees) > 1,
            free_from=thresholds.pop() if len(thresholds) == 1 else None,
            has_rates=any(used),
            includes_tax=True in kinds,
            adds_tax=False in kinds,
            takes_codes=not mine.isdisjoint(self.sales_with_codes),
        )


def known_rates(*, may_query: bool) -> Rates:
    """Pages that use SQL anyway keep the cache fresh for those that must not."""
    rates = cache.get(CACHE_KEY) or Rates()
    return read_rates() if may_query and time.time() - rates.read_at > FRESH_SECONDS else rates


@recent
def recent_rates() -> Rates:
    return known_rates(may_query=True)


def read_rates() -> Rates:
    taxes = TaxRate.objects.filter(percent__gt=0).order_by().values_list("sale", "country", "included")
    codes = DiscountCode.objects.exclude(ends_at__lte=timezone.now()).values_list("sale", flat=True)
    rates = Rates(tuple(ShippingRate.objects.all()), tuple(taxes.distinct()), tuple(codes.distinct()), time.time())
    cache.set(CACHE_KEY, rates, timeout=None)
    return rates
