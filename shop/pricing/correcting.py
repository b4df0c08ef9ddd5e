"""Correct a paid order's address, for its buyer or for staff."""

from collections.abc import Callable
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal
from shop.orders.models import Address, Order, Status
from shop.orders.refusals import WrongState
from shop.orders.steps import lock_order

from .bills import draw_up_bill
from .discounts import code_of
from .totals import PRICED, enter_bill


class WithTheWarehouse(Refusal):
    code = "with_the_warehouse"
    message = gettext_noop("This order is with the warehouse, so its address can no longer be changed.")


class CostsDifferently(Refusal):
    code = "costs_differently"
    message = gettext_noop("Shipping or tax is different at that address, so this order cannot go there.")


def check_can_correct(order: Order) -> None:
    if order.status == Status.FULFILLED or (order.status == Status.PAID and not order.can_change_address):
        raise WithTheWarehouse
    if not order.can_change_address:
        raise WrongState(order.current_status, "readdressed")


def correct_address(*, order_id: UUID, address: Address, record: Callable[[], object] = lambda: None) -> None:
    """`record` notes who did it, in the same commit."""
    with transaction.atomic(durable=True):
        order = lock_order(order_id)  # Staff may be sending it to the warehouse.
        check_can_correct(order)
        _keep_total(order, address)
        address.order = order
        address.save()
        record()


def _keep_total(order: Order, new: Address) -> None:
    old, lines, code = getattr(order, "address", new), list(order.lines.all()), code_of(order)
    if order.stored_adjustments is None and old.country == new.country:
        return  # It was paid for before there were rules, perhaps with no region.
    if order.currency != settings.CURRENCY:  # Today's rates say nothing of it.
        if (old.country, old.region) != (new.country, new.region):
            raise CostsDifferently
        return
    # Rates may have changed since it was paid for, which must not stop a buyer from mending a house number.
    bill = draw_up_bill(order, lines, new, code)
    try:
        if bill.adjustments == draw_up_bill(order, lines, old, code).adjustments:
            return
    except Refusal:
        pass  # A rule would no longer ship to the old one.
    # The same total may hold another tax. A part refund has given some of the present one back, so then it stays.
    if bill.total != order.total or any(refund.is_of_order for refund in order.refunds.all()):
        raise CostsDifferently
    enter_bill(order, bill)
    order.save(update_fields=PRICED)
