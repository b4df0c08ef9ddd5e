from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from shop.infra.compiled import compiled
from shop.orders.models import SHIPPING

from .bills import Adjustment, Bill, Kind
from .models import ShippingRate


def charge_shipping(bill: Bill) -> Iterator[Adjustment]:
    fee = bill.flat_shipping_fee
    if rate := rate_to(bill.address.country, _rates_of(sale_id=bill.order.sale_id)):
        bill.check_currency()
        fee = 0 if rate.free_from is not None and bill.goods >= rate.free_from else rate.fee
    yield Adjustment(SHIPPING, fee, Kind.SHIPPING)


@compiled(ShippingRate)
def _rates_of(*, sale_id: int) -> QuerySet[ShippingRate]:
    return ShippingRate.objects.of_sale(sale_id)


def rate_to(country: str, rates: Iterable[ShippingRate]) -> ShippingRate | None:
    """A sale's own rates come first, and then one that names the country."""
    fitting = (rate for rate in rates if country in rate.countries or not rate.countries)
    return min(fitting, key=lambda rate: (rate.sale_id is None, not rate.countries), default=None)
