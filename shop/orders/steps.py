"""What happens to an order once it is placed: it is paid for, cancelled or lapses, and then it is shipped."""

from collections.abc import Callable
from uuid import UUID, uuid4

from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from shop.accounts.models import User
from shop.infra.compiled import compiled, together
from shop.infra.refusals import NotFound, Refusal
from shop.infra.statements import Statement, call, refused_with, send
from shop.inventory.moving import OutOfStock, move_units

from . import mail  # noqa: F401  It listens.
from .events import Kind, announce
from .models import Dispute, Order, OrderQuerySet, PaymentStatus, Status, units_of
from .refusals import WrongState
from .tracking import NO_TRACKING, Tracking

BATCH = 500
PAYING_LATE = 1703  # The first half of an advisory lock's key. The second is the sale's id.
PAID_LATE = gettext_lazy("Your payment came after the hold had ended, but the goods were still there.")
CANCELLED_BY_STAFF = gettext_lazy("The shop has cancelled this order. Any payment for it is refunded.")
NEW_TRACKING = gettext_lazy("Its tracking details have changed.")
BUYER_ERASED = "Its buyer's details are erased, and a tracking number would lead to their address."

CONTESTED = [Dispute.OPEN, Dispute.LOST]
TO_SHIP = Q(status=Status.PAID) & ~Q(dispute__in=CONTESTED)


class Disputed(Refusal):
    code = "disputed"


class OrderChanged(Refusal):
    """Since the page or the file that staff acted on was made."""

    code = "order_changed"


def orders_of(customer_id: int) -> OrderQuerySet:
    orders = Order.objects.filter(customer_id=customer_id).order_by("-created_at", "id")
    return orders.select_related("sale").prefetch_related("lines")


def with_current_status(orders: OrderQuerySet, status: str) -> OrderQuerySet:
    """A hold is expired once its time is up, before any job has said so."""
    if status == Status.EXPIRED:
        return orders.filter(status=status) | orders.lapsed()
    return orders.still_held() if status == Status.HELD else orders.filter(status=status)


def find_order(*, order_id: UUID, customer_id: int) -> Order:
    """Someone else's order looks the same as one that does not exist."""
    if not (found := _own_order(order_id=order_id, customer_id=customer_id)):
        raise NotFound(_("You have no such order."))
    return found[0]


@compiled(Order, "sale", "address")
def _own_order(*, order_id: UUID, customer_id: int) -> OrderQuerySet:
    return Order.objects.filter(id=order_id, customer=customer_id)


def lock_order(order_id: UUID) -> Order:
    """Lock the customer, then the order, until the transaction ends. The lock order is in docs/locks.md."""
    customers, orders = together(_lock_customer.later(order_id=order_id), _lock_row.later(order_id=order_id))
    if not customers:
        raise Order.DoesNotExist
    order: Order = orders[0]
    order.customer = customers[0]
    return order


@compiled(User)
def _lock_customer(*, order_id: UUID) -> QuerySet[User]:
    return User.objects.select_for_update(no_key=True, of=["self"]).filter(orders=order_id)


@compiled(Order)
def _lock_row(*, order_id: UUID) -> OrderQuerySet:
    return Order.objects.select_for_update(no_key=True).filter(id=order_id)


class CannotBePaid(Exception):
    """The order is over, its units have gone to someone else, or its address is erased."""


def pay_order(order: Order) -> None:
    """Sell a locked order's units. It may raise half-way, so call it inside `atomic`, and last."""
    if order.status not in {Status.HELD, Status.EXPIRED} or order.customer.erased_at:
        raise CannotBePaid
    # A hold that is past its time but not yet reclaimed still has its units.
    is_late, now = order.status == Status.EXPIRED, timezone.now()
    Order.objects.filter(id=order.id).update(status=Status.PAID, payment_status=PaymentStatus.PAID, paid_at=now)

    announce(Kind.PAID, [order.id], note=PAID_LATE if is_late else "")
    try:
        if is_late:
            # Units that look available are not for sale if they are withdrawn, or await a raffle's draw.
            awaits_draw = Q(offer__sale__draws_at__isnull=False, offer__sale__draw__drawn_at=None)
            if order.lines.filter(awaits_draw | Q(offer__withdrawn_at__isnull=False)).exists():
                raise CannotBePaid
            buyer = {"customer": order.customer_id, "sale": order.sale_id}
            products = [line.product_id for line in order.lines.all()]
            _wait_for_other_late_payments(order.sale_id)
            send(call("check_limit", **buyer, products=products, most=order.limit, moment=now))
        move_units(units_of([order.id]), source="available" if is_late else "held", target="sold")
    except (OutOfStock, DatabaseError) as error:
        if isinstance(error, OutOfStock) or refused_with(error):
            raise CannotBePaid from error
        raise


def _wait_for_other_late_payments(sale_id: int) -> None:
    """Each has locked only its own customer, so those of two aliases could miss each other and pass the limit."""
    send(Statement("SELECT pg_advisory_xact_lock(%s::integer, %s::integer)", [PAYING_LATE, sale_id]))


def cancel_order(*, order_id: UUID, customer_id: int) -> Order:
    """Give a held order's units back. Cancelling it again changes nothing."""
    with transaction.atomic(durable=True):
        # A webhook or the sweeper may be ending this hold too: only the winner moves stock.
        mine = Order.objects.still_held().filter(id=order_id, customer_id=customer_id)
        if mine.update(status=Status.CANCELLED, given_up_at=timezone.now()):
            announce(Kind.CANCELLED, [order_id])
            move_units(units_of([order_id]), source="held", target="available")

    order = find_order(order_id=order_id, customer_id=customer_id)
    if order.status != Status.CANCELLED:
        raise WrongState(order.current_status, "cancelled")
    return order


def cancel_hold(*, order_id: UUID, record: Callable[[], object] = lambda: None) -> None:
    """Staff take a hold away. Its buyer is told, and it is no lapse of theirs."""
    with transaction.atomic(durable=True):
        if not Order.objects.still_held().filter(id=order_id).update(status=Status.CANCELLED):
            raise WrongState(Order.objects.get(id=order_id).current_status, "cancelled")
        record()
        announce(Kind.CANCELLED, [order_id], note=CANCELLED_BY_STAFF)
        move_units(units_of([order_id]), source="held", target="available")


def lapse_holds(orders: OrderQuerySet, *, wait: bool = True) -> int:
    """Expire one batch of the lapsed holds among these orders, oldest first. Returns how many."""
    # By default a rival's batch is waited for, not skipped, so that on return its units are back too.
    lapsed = orders.lapsed().order_by("expires_at", "id")
    batch = lapsed.select_for_update(no_key=True, of=["self"], skip_locked=not wait)[:BATCH]
    with transaction.atomic(durable=True):
        ids = list(dict.fromkeys(batch.values_list("id", flat=True)))  # A filter on lines gives an order once for each.
        if ids:
            Order.objects.filter(id__in=ids).update(status=Status.EXPIRED)
            announce(Kind.EXPIRED, ids)
            move_units(units_of(ids), source="held", target="available")
    return len(ids)


def fulfil_order(
    *, order_id: UUID, tracking: Tracking = NO_TRACKING, record: Callable[[], object] = lambda: None
) -> None:
    """Mark a paid order as shipped, and tell the buyer. `record` notes who did it, in the same commit."""
    with transaction.atomic(durable=True):
        now = timezone.now()
        # A colleague may be shipping or refunding it too, or a dispute arriving: only the winner tells anyone.
        mine = Order.objects.filter(TO_SHIP, id=order_id)
        if not mine.update(status=Status.FULFILLED, shipped_at=now, **tracking.columns()):
            raise why_not_shipped(Order.objects.get(id=order_id))
        record()
        announce(Kind.SHIPPED, [order_id])


def fulfil_once(*, order_id: UUID, tracking: Tracking, record: Callable[[], object]) -> None:
    """As `fulfil_order`, but a repeat with the same tracking, such as a double tap, is no error."""
    try:
        fulfil_order(order_id=order_id, tracking=tracking, record=record)
    except WrongState:
        order = Order.objects.get(id=order_id)
        if order.status != Status.FULFILLED or not tracking.is_on(order):
            raise


def correct_tracking(
    *, order_id: UUID, seen: str, tracking: Tracking, record: Callable[[], object] = lambda: None
) -> None:
    """Replace a shipped order's tracking number, if it is still the one that was `seen`, and tell the buyer again."""
    with transaction.atomic(durable=True):
        order = lock_order(order_id)  # The customer too, whose erasure may be under way.
        if order.status != Status.FULFILLED:
            raise WrongState(order.current_status, "tracked")
        if order.customer.erased_at:
            raise OrderChanged(BUYER_ERASED)
        if tracking.is_on(order):
            return
        if order.tracking_number != seen:
            raise OrderChanged("Its tracking number was changed meanwhile.")
        Order.objects.filter(id=order_id).update(**tracking.columns())
        record()
        announce(Kind.SHIPPED, [order_id], key=f"{order_id}:{uuid4().hex}", note=NEW_TRACKING)


def why_not_shipped(order: Order) -> Refusal:
    if order.status == Status.PAID and order.dispute in CONTESTED:
        return Disputed("The buyer disputes this order's payment, so it cannot be shipped.")
    return WrongState(order.current_status, "fulfilled")
