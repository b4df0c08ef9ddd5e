"""Send a buyer to the gateway, and take them back."""

from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.catalog.money import format_money
from shop.infra import outbox
from shop.infra.compiled import compiled, compiled_rows, together
from shop.infra.statements import insert, send, update
from shop.orders.models import Address, Order, OrderLine, Status, lines_of
from shop.orders.refusals import WrongState
from shop.orders.steps import lock_order, pay_order
from shop.pages.links import TermsChanged, newest_of_each_kind
from shop.pages.models import Kind
from shop.pricing.totals import TotalChanged, price_order

from .calling import CannotPayNow, TotalRefused, gateway_for_a_request
from .closing import close, close_page
from .gateways import Charge, ChargeState, GatewayError, GatewayUnavailable, Line, PaymentRequest, get_gateway
from .models import UNPAID, Payment, State
from .settling import WrongCharge, settle

MOST_ASKED = 3  # Of an order's pages, while its buyer waits.


def start_payment(
    order: Order,
    address: Address,
    *,
    terms_seen: str | None = None,
    discount_code: str | None = None,
    total_seen: int | None = None,
) -> str:
    """Returns the page to send the buyer to. Asking again gives the same page, unless the total has changed.

    `terms_seen` is the id of the terms that the buyer was shown, or empty if there were none.
    If the total is not `total_seen`, the address and the code are kept and `TotalChanged` is raised.
    """
    with transaction.atomic(durable=True):
        order = lock_order(order.id)
        if order.current_status != Status.HELD:
            raise WrongState(order.current_status, "paid for")
        versions, lines, open_payments = together(
            newest_of_each_kind.later(), lines_of.later(order_id=order.id), _open_payment.later(order_id=order.id)
        )
        order.terms_id = dict(versions).get(Kind.TERMS)
        if terms_seen not in {None, str(order.terms_id or "")}:
            raise TermsChanged
        price_order(order, lines, address, discount_code=discount_code, also_save=["terms"])
        _check_minimum(order)
        named = _named(order, lines)
        payment = _page_that_still_fits(open_payments[0], order, named) if open_payments else None
        if total_seen not in {None, order.total}:
            payment = None
        elif order.total == 0:
            pay_order(order)
            return settings.SITE_URL + order.get_absolute_url()
        elif payment is None:
            payment = _new_payment(order, named)
    if payment is None:
        raise TotalChanged
    return payment.url or _open_page(order, payment)


def ask_about_payment(order: Order) -> bool:
    """The buyer may be back before the webhook. False if the gateway cannot say now: reconciliation will ask again."""
    for payment in _pages_of(order).order_by("-created_at")[:MOST_ASKED]:
        try:
            with gateway_for_a_request() as gateway:
                charge = gateway.fetch(payment.reference)
            settle(charge)
        except (CannotPayNow, WrongCharge):
            _pages_of(order).update(in_doubt=True, changed_at=timezone.now())
            return False
        if charge.state == ChargeState.PAID:
            break
        if order.current_status != Status.HELD:
            _pages_of(order).filter(id=payment.id).update(in_doubt=False)
    return True


def payment_is_in_doubt(order: Order) -> bool:
    """Whether the buyer had a page, and the gateway has yet to say how it ended."""
    return _pages_of(order).filter(in_doubt=True).exists()


def _pages_of(order: Order) -> QuerySet[Payment]:
    return Payment.objects.known_to(get_gateway()).filter(order=order, state__in=UNPAID).exclude(reference="")


def _check_minimum(order: Order) -> None:
    if 0 < order.total < (least := get_gateway().minimum(order.currency)):
        amounts = {"total": format_money(order.total, order.currency), "least": format_money(least, order.currency)}
        raise TotalRefused(_("The total would be %(total)s, and the least that can be paid is %(least)s.") % amounts)


def _page_that_still_fits(payment: Payment, order: Order, lines: list[Line]) -> Payment | None:
    """Any other is closed."""
    payment.order = order
    # Another country can keep the total and change the tax within it. Names are passed over: they follow the language.
    has_other_lines = payment.lines and [line[1] for line in payment.lines] != [x.amount for x in lines]
    if payment.amount != order.total or has_other_lines or not payment.is_known_to(get_gateway()):
        close(payment)
        return None
    payment.become(State.OPEN)  # The buyer is back, so reconciliation watches it closely again.
    return payment


@compiled(Payment)
def _open_payment(*, order_id: UUID) -> QuerySet[Payment]:
    return Payment.objects.filter(order=order_id, state=State.OPEN)


def _named(order: Order, lines: list[OrderLine]) -> list[Line]:
    goods = [
        Line(_("%(quantity)s of %(name)s") % {"quantity": line.quantity, "name": line.name}, line.total)
        for line in lines
    ]
    return [*goods, *(Line(line.name, line.amount, line.included) for line in order.sum_lines)]


def _new_payment(order: Order, lines: list[Line]) -> Payment:
    gateway = get_gateway()
    payment = Payment(
        order=order,
        gateway=gateway.name,
        is_test=gateway.is_test,
        amount=order.total,
        currency=order.currency,
        email=order.customer.mailbox,
        lines=lines,
        in_doubt=True,
    )
    send(insert([payment]))
    return payment


def _open_page(order: Order, payment: Payment) -> str:
    request = PaymentRequest(
        payment_id=payment.id,
        order_id=order.id,
        amount=payment.amount,
        currency=payment.currency,
        description=f"{settings.SHOP_NAME}: {order}",
        email=payment.email,
        return_url=settings.SITE_URL + reverse("back_from_gateway", args=[order.id]),
        expires_at=order.expires_at,
        lines=tuple(Line(*line) for line in payment.lines or ()),
    )
    charge = _start(request)
    payment.reference, payment.url = charge.reference, charge.url
    send(update(payment, ["reference", "url"]))  # Not the state: a webhook may have come first.
    [(state, order.status, order.expires_at)] = _standing_of(payment_id=payment.id)
    status = order.current_status
    if status in {Status.CANCELLED, Status.EXPIRED} or state == State.CLOSED:
        # The hold ended or the total changed during a slow call, when there was no page to close yet.
        outbox.enqueue(close_page, key=f"close-late:{payment.id}", payment_id=str(payment.id))
        raise TotalChanged if status == Status.HELD else WrongState(status, "paid for")
    return charge.url or request.return_url  # It has no page if it was paid meanwhile.


@compiled_rows
def _standing_of(*, payment_id: UUID) -> QuerySet[Payment, tuple[str, str, datetime]]:
    return Payment.objects.filter(id=payment_id).values_list("state", "order__status", "order__expires_at")


def _start(request: PaymentRequest) -> Charge:
    with gateway_for_a_request() as gateway:
        try:
            return gateway.start(request)
        except GatewayError as error:
            if not isinstance(error, GatewayUnavailable):
                # The same request would be refused for ever, so the next try gets a new payment.
                with transaction.atomic(durable=True):
                    lock_order(request.order_id)
                    refused = Payment.objects.filter(id=request.payment_id, state=State.OPEN, reference="")
                    refused.update(state=State.CLOSED, changed_at=timezone.now())
            raise
