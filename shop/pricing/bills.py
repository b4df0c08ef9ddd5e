"""Ask each of `PRICING_RULES` in turn what an order costs. Nothing here is saved."""

from collections import Counter
from dataclasses import dataclass, field, replace

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal
from shop.orders.models import Address, Order, OrderLine
from shop.orders.sums import DELIVERY, Adjustment, Kind, share_out

from .models import DiscountCode

__all__ = ["Adjustment", "Bill", "Kind"]


class CurrencyChanged(Refusal):
    code = "currency_changed"
    message = gettext_noop("The shop has changed its currency since you ordered. Cancel this order, and order again.")


@dataclass
class Bill:
    """What a rule is given: the order, and what the rules before it have added."""

    order: Order
    lines: list[OrderLine]
    address: Address
    code: DiscountCode | None = None
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def goods(self) -> int:
        """Before any discount."""
        return sum(line.total for line in self.lines)

    @property
    def shipping(self) -> int:
        return sum(each.amount for each in self.adjustments if each.kind == Kind.SHIPPING)

    @property
    def total(self) -> int:
        return self.goods + sum(each.amount for each in self.adjustments if not each.included)

    @property
    def flat_shipping_fee(self) -> int:
        """The sale's, when the order was placed."""
        return self.order.shipping_fee if self.order.flat_shipping_fee is None else self.order.flat_shipping_fee

    def owed(self) -> dict[str, int]:
        """For each line and for delivery, so far."""
        owed = Counter({str(line.id): line.total for line in self.lines} | {DELIVERY: 0})
        for each in self.adjustments:
            if not each.included:
                owed.update(each.shares)
        return dict(owed)

    def owed_for_goods(self) -> dict[str, int]:
        return self.owed() | {DELIVERY: 0}

    def check_currency(self) -> None:
        """Before using an amount that staff typed, which `change_currency` has converted and the order's has not."""
        if self.order.currency != settings.CURRENCY:
            raise CurrencyChanged

    def add(self, adjustment: Adjustment) -> None:
        if adjustment.kind == Kind.FEE and adjustment.amount < 0:
            adjustment = replace(adjustment, kind=Kind.DISCOUNT)
        if problem := self._problem_with(adjustment):
            raise ValueError(f"The adjustment {adjustment.name!r} {problem}.")
        shares = adjustment.shares or self._shares_of(adjustment)
        amount = sum(shares.values())
        if amount or adjustment.kind == Kind.SHIPPING:  # Buyers like to see that shipping is free.
            shares = {key: share for key, share in shares.items() if share}
            self.adjustments.append(replace(adjustment, name=str(adjustment.name), amount=amount, shares=shares))

    def _shares_of(self, adjustment: Adjustment) -> dict[str, int]:
        amount, owed = adjustment.amount, self.owed()
        if adjustment.kind == Kind.TAX and self.total:
            return share_out(amount, owed)
        if amount >= 0:
            return {DELIVERY: amount}
        # A discount comes off the goods, then off delivery, and stops at nothing to pay.
        off_goods = min(-amount, self.total - owed[DELIVERY])
        return share_out(-off_goods, self.owed_for_goods()) | {DELIVERY: -min(-amount - off_goods, owed[DELIVERY])}

    def _problem_with(self, adjustment: Adjustment) -> str | None:
        """A rule's mistake must not reach the books."""
        amount, shares, owed = adjustment.amount, adjustment.shares, self.owed()
        sign = -1 if adjustment.kind == Kind.DISCOUNT else 1
        if not adjustment.name:
            return "needs a name"
        if any(type(each) is not int for each in (amount, *shares.values())):
            return "must be an int of the currency's smallest unit"
        if any(each * sign < 0 for each in (amount, *shares.values())):
            return "must be negative if it is a discount, and only then"
        if adjustment.included and (adjustment.kind != Kind.TAX or amount > self.total):
            return "can be included only if it is a tax, and within the total"
        if shares and (sum(shares.values()) != amount or not shares.keys() <= owed.keys()):
            return "has shares that are not the order's, or do not add up"
        if any(owed[key] + share < 0 for key, share in shares.items()):
            return "takes more off a line than it costs"
        return None


def draw_up_bill(order: Order, lines: list[OrderLine], address: Address, code: DiscountCode | None) -> Bill:
    bill = Bill(order, lines, address, code)
    for path in settings.PRICING_RULES:
        for adjustment in import_string(path)(bill) or ():
            bill.add(adjustment)
    return bill
