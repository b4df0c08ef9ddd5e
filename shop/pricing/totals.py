"""Give an order its address and its total."""

from collections.abc import Iterable
from copy import copy
from dataclasses import asdict

from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal
from shop.infra.statements import send, update, upsert
from shop.orders.models import ADDRESS_FIELDS, Address, Order, OrderLine

from .bills import Bill, draw_up_bill
from .discounts import find_code, take_use
from .models import CodeUse

PRICED = ["flat_shipping_fee", "shipping_fee", "stored_adjustments", "total"]


class TotalChanged(Refusal):
    code = "total_changed"
    message = gettext_noop("The total has changed. Check it, and then continue.")


def price_order(
    order: Order, lines: list[OrderLine], address: Address, *, discount_code: str | None, also_save: Iterable[str]
) -> None:
    """Save a locked, held order's address and what it then costs. With no code given, it keeps the one it has."""
    code = find_code(order, discount_code)
    bill = draw_up_bill(order, lines, address, code)
    address.order = order
    had_code, order.discount_code = order.discount_code, code.code if code else ""
    enter_bill(order, bill)
    send(upsert(address, ADDRESS_FIELDS), update(order, [*PRICED, "discount_code", *also_save]))
    if code:  # Last, since everyone with this code waits for its lock.
        take_use(order, code)
    elif had_code:
        CodeUse.objects.filter(order=order).delete()


def previewed(bill: Bill) -> Order:
    """The order as it would be, to show and not to save."""
    enter_bill(order := copy(bill.order), bill)
    return order


def enter_bill(order: Order, bill: Bill) -> None:
    order.flat_shipping_fee, order.shipping_fee, order.total = bill.flat_shipping_fee, bill.shipping, bill.total
    order.stored_adjustments = [asdict(each) for each in bill.adjustments]
