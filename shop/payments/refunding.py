"""Staff refund an order: all of it, an amount, or chosen lines."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from uuid import UUID

from django.db import transaction

from shop.catalog.money import format_money
from shop.infra.refusals import Invalid, Refusal
from shop.inventory.moving import move_units
from shop.orders.models import KEY_LENGTH, Dispute, Order, Status
from shop.orders.refusals import WrongState
from shop.orders.steps import Disputed, OrderChanged, lock_order
from shop.orders.worth import Worth, worth_of_amount, worth_of_lines, worth_of_rest

from .books import SOLD, add_refund, gone_from
from .gateways import get_gateway
from .models import Payment, Refund, RefundState
from .sending_back import owe


class MoreThanIsLeft(Refusal):
    code = "more_than_is_left"


class NoPartRefunds(Refusal):
    code = "no_part_refunds"
    message = "This shop's payment gateway can only refund all that is left of a payment."


class RefundKeyReused(Refusal):
    code, status = "key_reused", 422
    message = "This key belongs to a different refund. Send a new key for a new refund."


def refund_order(
    *,
    order_id: UUID,
    amount: int | None = None,
    lines: Mapping[int, int] | None = None,
    shipping: bool = False,
    restock: bool = False,
    key: str = "",
    left_seen: int | None = None,
    record: Callable[[], object] = lambda: None,
) -> Refund:
    """Refund what `worth_of` says. With `restock`, its units go back on sale.

    The same `key` gives the same refund. `record` notes who did it, in the same commit.
    """
    if len(key) > KEY_LENGTH or not key.isprintable():
        raise Invalid({"key": f"Give at most {KEY_LENGTH} printable characters."})
    chosen = None if lines is None else {str(line_id): count for line_id, count in lines.items() if count}
    request = {"amount": amount, "lines": chosen, "shipping": shipping, "restock": restock}

    with transaction.atomic(durable=True):
        order = lock_order(order_id)  # A colleague may be refunding it too: what is left is read under the lock.
        if key and (earlier := order.refunds.filter(key=key).first()):
            if earlier.request != request:
                raise RefundKeyReused
            return earlier
        worth = worth_of(order, amount=amount, lines=lines, shipping=shipping)
        if left_seen not in {None, left_to_refund(order)}:
            raise OrderChanged("What is left of this order has changed since you looked. Look again.")
        if restock and not worth.units and order.status in SOLD and any(units_left(order).values()):
            raise Invalid({"restock": "Choose the lines to restock, or refund all that is left."})

        if _takes_everything(order, worth):
            order.status = Status.REFUNDED
        refund = add_refund(order, _payment_of(order), worth, restock=restock, key=key, request=request)
        restocked = sum(sum(each.units.values()) for each in order.refunds.filter(restock=True))
        order.restocked = order.status == Status.REFUNDED and restocked == sum(x.quantity for x in order.lines.all())
        record()
        owe(order, refund)
        if restock and worth.units:
            move_units(_by_offer(order, worth.units), source="sold", target="available")
    return refund


def worth_of(
    order: Order, *, amount: int | None = None, lines: Mapping[int, int] | None = None, shipping: bool = False
) -> Worth:
    """What a refund would come to. `lines` is units by line id, and with nothing chosen it is all that is left.

    An `amount` beside lines takes the place of what they are worth.
    """
    if order.dispute == Dispute.OPEN:
        raise Disputed("The buyer disputes this payment with their bank, so it cannot be refunded until that ends.")
    if not can_be_refunded(order):
        raise WrongState(order.current_status, "refunded")
    gone, left = gone_from(order), left_to_refund(order)
    has_goods = shipping or any((lines or {}).values())
    if amount is not None and amount < (0 if has_goods else 1):
        raise Invalid({"amount": "Give an amount above 0."})
    if amount is not None and amount > left:
        raise MoreThanIsLeft(f"Only {format_money(left, order.currency)} is left to refund.")

    if has_goods:
        worth = _worth_of_goods(order, lines or {}, shipping=shipping, gone=gone)
        if amount not in {None, worth.amount}:
            if order.status == Status.PAID and Counter(worth.units) == Counter(units_left(order)):
                rest = format_money(left, order.currency)
                raise Invalid({"amount": f"There would be nothing to ship, so all {rest} goes back. Give no amount."})
            worth = replace(worth_of_amount(order, amount or 0, before=gone), units=worth.units, shipping=shipping)
    elif amount is None and lines is not None:
        raise Invalid({"lines": "Choose at least one unit."})
    elif amount is None or amount == left:
        worth = worth_of_rest(order, order.lines.all(), before=gone)
    else:
        worth = worth_of_amount(order, amount, before=gone)

    if worth.amount and not get_gateway().refunds_parts and worth.amount != order.total - order.refunded:
        raise NoPartRefunds
    return worth


def can_be_refunded(order: Order) -> bool:
    """A refunded order can be if its money failed to go back."""
    if order.dispute == Dispute.OPEN:
        return False
    has_failed = any(refund.is_of_order and refund.state == RefundState.FAILED for refund in order.refunds.all())
    return order.status in SOLD or (has_failed and left_to_refund(order) > 0)


def left_to_refund(order: Order) -> int:
    if order.status not in {*SOLD, Status.REFUNDED}:
        return 0
    return max(order.total - gone_from(order).amount, 0)


def units_left(order: Order) -> dict[int, int]:
    """Those that are not refunded, by line id."""
    gone = gone_from(order).units
    return {line.id: line.quantity - gone.get(line.id, 0) for line in order.lines.all()}


def _worth_of_goods(order: Order, lines: Mapping[int, int], *, shipping: bool, gone: Worth) -> Worth:
    left, names = units_left(order), {line.id: line.name for line in order.lines.all()}
    for line_id, count in lines.items():
        if line_id not in left or count < 0:
            raise Invalid({"lines": f"This order has no line {line_id} with {count} units."})
        if count > left[line_id]:
            raise MoreThanIsLeft(f"Only {left[line_id]} of {names[line_id]} can still be refunded.")
    if shipping and gone.shipping:
        raise MoreThanIsLeft("Shipping is refunded already.")
    if order.status == Status.PAID and Counter(lines) == Counter(left):  # There will be no parcel.
        return worth_of_rest(order, order.lines.all(), before=gone)
    units = {line_id: count for line_id, count in lines.items() if count}
    return worth_of_lines(order, order.lines.all(), units, shipping=shipping, before=gone)


def _takes_everything(order: Order, worth: Worth) -> bool:
    return worth.amount == left_to_refund(order) and Counter(worth.units) == Counter(units_left(order))


def _payment_of(order: Order) -> Payment | None:
    return next((payment for payment in order.payments.all() if payment.paid_the_order), None)


def _by_offer(order: Order, units: Mapping[int, int]) -> dict[int, int]:
    return {line.offer_id: units[line.id] for line in order.lines.all() if line.id in units}
