"""What a part of an order is worth when it is refunded. However it is cut up, the parts add up to the whole."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from .models import Order, OrderLine
from .sums import DELIVERY, Kind, fraction_of


@dataclass(frozen=True)
class Worth:
    """Add earlier refunds up with `sum(refunds, Worth())`."""

    amount: int = 0  # What the buyer gets: after the discount, and with the tax.
    discount: int = 0
    tax: int = 0
    units: Mapping[int, int] = field(default_factory=dict)  # By line id.
    shipping: bool = False  # With any fees.

    def __add__(self, other: "Worth") -> "Worth":
        return Worth(
            self.amount + other.amount,
            self.discount + other.discount,
            self.tax + other.tax,
            dict(Counter(self.units) + Counter(other.units)),
            self.shipping or other.shipping,
        )


def worth_of_amount(order: Order, amount: int, *, before: Worth) -> Worth:
    """It takes the whole order's proportion of discount and tax. ValueError if it is more than is left."""
    if not 0 <= amount <= order.total - before.amount:
        raise ValueError(f"{amount} is not within the {order.total - before.amount} that is left.")
    # Rounding the running sum keeps many small refunds from drifting.
    discount = fraction_of(order.discount, before.amount + amount, order.total) - before.discount
    tax = fraction_of(order.tax, before.amount + amount, order.total) - before.tax
    return _within_what_is_left(order, Worth(amount, discount, tax), before)


def worth_of_lines(
    order: Order, lines: Iterable[OrderLine], units: Mapping[int, int], *, shipping: bool = False, before: Worth
) -> Worth:
    """`lines` are all of the order's, and `units` is by line id. ValueError if they are more than are left.

    The amount is never more than earlier refunds have left.
    """
    by_id, worth = {line.id: line for line in lines}, Worth()
    for line_id, count in units.items():
        line, gone = by_id.get(line_id), before.units.get(line_id, 0)
        if line is None or not 0 <= count <= line.quantity - gone:
            raise ValueError(f"Line {line_id} has no {count} units left.")
        amount, discount, tax = (
            fraction_of(whole, gone + count, line.quantity) - fraction_of(whole, gone, line.quantity)
            for whole in _figures(order, str(line_id), line.total)
        )
        worth += Worth(amount, discount, tax, {line_id: count})
    if shipping:
        if before.shipping:
            raise ValueError("Shipping is refunded already.")
        worth += Worth(*_figures(order, DELIVERY, 0), shipping=True)

    after = before + worth
    all_goods = all(after.units.get(line.id) == line.quantity for line in by_id.values())
    if all_goods and (after.shipping or not any(_figures(order, DELIVERY, 0))):
        return replace(worth_of_rest(order, by_id.values(), before=before), shipping=shipping)
    return _within_what_is_left(order, worth, before)


def worth_of_rest(order: Order, lines: Iterable[OrderLine], *, before: Worth) -> Worth:
    """All that earlier refunds have left."""
    units = {line.id: left for line in lines if (left := line.quantity - before.units.get(line.id, 0))}
    money = order.total - before.amount, order.discount - before.discount, order.tax - before.tax
    return Worth(*money, units, shipping=not before.shipping)


def _figures(order: Order, key: str, price: int) -> tuple[int, int, int]:
    """What was paid for one line or for delivery, and its discount and tax."""
    shares = [(each, each.shares.get(key, 0)) for each in order.adjustments]
    return (
        price + sum(share for each, share in shares if not each.included),
        -sum(share for each, share in shares if each.kind == Kind.DISCOUNT),
        sum(share for each, share in shares if each.kind == Kind.TAX),
    )


def _within_what_is_left(order: Order, worth: Worth, before: Worth) -> Worth:
    """Refunds by amount and by line may be mixed. The one that takes the last of the money takes the last tax."""
    money_left, tax_left = order.total - before.amount, order.tax - before.tax
    discount_left = order.discount - before.discount
    amount = min(worth.amount, money_left)
    tax = max(min(worth.tax, tax_left, amount), tax_left - (money_left - amount), 0)
    discount = discount_left if 0 < amount == money_left else max(min(worth.discount, discount_left), 0)
    return replace(worth, amount=amount, discount=discount, tax=tax)
