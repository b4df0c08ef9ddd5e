"""The goods' side of a payment."""

from django.db import DatabaseError
from django.utils import timezone

from shop.infra.statements import send
from shop.inventory.moving import OutOfStock, move_units

from .limits import check_limit, refused_with
from .mail import mail_payment
from .models import Order, PaymentStatus, Status, units_of


class CannotBePaid(Exception):
    """The order is over, its units have gone to someone else, or its address is erased."""


def pay_order(order: Order) -> None:
    """Sell a locked order's units. It may raise half-way, so call it inside `atomic`, and last."""
    if order.status not in {Status.HELD, Status.EXPIRED} or order.customer.erased_at:
        raise CannotBePaid
    # A hold that is past its time but not yet reclaimed still has its units.
    is_late, now = order.status == Status.EXPIRED, timezone.now()
    Order.objects.filter(id=order.id).update(status=Status.PAID, payment_status=PaymentStatus.PAID, paid_at=now)

    mail_payment(order, is_late=is_late)
    try:
        if is_late:
            send(check_limit(order, order.lines.all(), now=now))
        move_units(units_of([order.id]), source="available" if is_late else "held", target="sold")
    except (OutOfStock, DatabaseError) as error:
        if isinstance(error, OutOfStock) or refused_with(error):
            raise CannotBePaid from error
        raise
