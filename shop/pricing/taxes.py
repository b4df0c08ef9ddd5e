"""Each tax is rounded once, on the whole order, and then shared among the lines."""

from collections.abc import Iterator

from django.db.models import QuerySet

from shop.infra.compiled import compiled
from shop.orders.sums import DELIVERY, fraction_of, share_out

from .bills import Adjustment, Bill, Kind
from .models import TaxRate, percent_text

WHOLE = 100 * 10**4  # A rate has four decimals.


def charge_tax(bill: Bill) -> Iterator[Adjustment]:
    rates = _rates_for(bill)
    gross = bill.owed()
    untaxed = dict(gross)
    # Every rate is a percentage of the price without tax, so what the prices include has to be worked out of them.
    with_tax = dict.fromkeys(("goods", DELIVERY), WHOLE)
    for rate in rates:
        with_tax["goods"] += _parts(rate) * rate.included
        with_tax[DELIVERY] += _parts(rate) * rate.included * rate.on_shipping

    for rate in rates:
        goods, delivery = sum(gross.values()) - gross[DELIVERY], gross[DELIVERY] * rate.on_shipping
        net = goods * with_tax[DELIVERY] + delivery * with_tax["goods"]  # Over the product of the two.
        amount = fraction_of(net, _parts(rate), with_tax["goods"] * with_tax[DELIVERY])
        weights = dict(untaxed if rate.included else gross)
        weights[DELIVERY] *= rate.on_shipping
        shares = share_out(min(amount, sum(weights.values())), weights)
        if rate.included:
            untaxed = {key: left - shares[key] for key, left in untaxed.items()}
        yield Adjustment(rate.name, sum(shares.values()), Kind.TAX, percent_text(rate.percent), rate.included, shares)


def _rates_for(bill: Bill) -> list[TaxRate]:
    """Those that fit best: a sale's own before the shop's, and then a region's before its country's."""
    rates = _rates_in(sale_id=bill.order.sale_id, country=bill.address.country, region=bill.address.region)
    best = min(map(_distance, rates), default=None)
    return [rate for rate in rates if _distance(rate) == best]


@compiled(TaxRate)
def _rates_in(*, sale_id: int, country: str, region: str) -> QuerySet[TaxRate]:
    return TaxRate.objects.of_sale(sale_id).filter(country=country, region__in=["", region])


def _distance(rate: TaxRate) -> tuple[bool, bool]:
    return rate.sale_id is None, not rate.region


def _parts(rate: TaxRate) -> int:
    return int(rate.percent * WHOLE / 100)
