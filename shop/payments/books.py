"""Write down the money that has gone back, and bring the payment and its order in line. The order is locked."""

from dataclasses import asdict
from typing import Any
from uuid import uuid4

from django.utils import timezone
from django.utils.translation import gettext_lazy

from shop.orders.events import Kind, announce
from shop.orders.models import Order, PaymentStatus, Status
from shop.orders.sums import fraction_of
from shop.orders.worth import Worth, worth_of_amount

from . import mail
from .gateways import Charge, FailedRefund
from .models import Payment, Refund, RefundReason, RefundState, State

SOLD = {Status.PAID, Status.FULFILLED}
HOLDS_MONEY = {State.PAID, State.REFUNDING, State.REFUND_FAILED}
SUMS = ["refunded", "refunded_tax", "dispute", "charged_back"]
PART_REFUNDED = gettext_lazy("We have refunded part of your order.")


def gone_from(order: Order) -> Worth:
    """What refunds, made or owed, and a lost dispute have taken from the order's total."""
    gone = sum((refund.worth for refund in order.refunds.all() if refund.is_of_order), Worth())
    if lost := min(order.charged_back, order.total - gone.amount):
        gone += worth_of_amount(order, lost, before=gone)
    return gone


def add_refund(order: Order, payment: Payment | None, worth: Worth, **fields: Any) -> Refund:
    # A payment's one whole refund shares its id, so that the gateway and the outbox know any repeat of it by its key.
    is_whole = payment and worth.amount == payment.amount and not payment.refunds.exists()
    return Refund.objects.create(
        id=payment.id if payment and is_whole else uuid4(),
        order=order,
        payment=payment,
        reason=(payment and payment.refund_reason) or RefundReason.STAFF,
        **vars(worth) | {"units": {str(line_id): count for line_id, count in worth.units.items()}},
        **fields,
    )


def record_made(order: Order, refund: Refund) -> None:
    """The gateway has agreed, so the buyer is told."""
    refund.state = RefundState.MADE
    refund.made_at = refund.changed_at = timezone.now()
    refund.save()
    balance(order)
    is_part = refund.is_of_order and order.status != Status.REFUNDED
    note = PART_REFUNDED if is_part else RefundReason(refund.reason).label
    announce(Kind.REFUNDED, [order.id], key=refund.id, amount=refund.amount, note=note)


def record_failed(order: Order, refund: Refund, *, failure: str, reference: str = "") -> None:
    was_told = refund.state == RefundState.MADE
    refund.state, refund.failure, refund.reference = RefundState.FAILED, failure, reference
    refund.changed_at = timezone.now()
    refund.save()
    balance(order)
    mail.tell_staff_of_failure(order, refund)
    if was_told:
        mail.tell_buyer_of_failure(order, refund)


def balance(order: Order) -> None:
    """Work out the sums and states that follow from the refunds and disputes."""
    payments = list(order.payments.exclude(state__in=[State.OPEN, State.CLOSED]).prefetch_related("refunds"))
    for payment in payments:
        if payment.state != (state := state_of(payment, order)):
            payment.become(state)
        if payment.paid_the_order:
            order.refunded = payment.refunded(RefundState.MADE)
            order.refunded_tax = sum(each.tax for each in payment.refunds.all() if each.state == RefundState.MADE)
            order.dispute, order.charged_back = payment.dispute, payment.charged_back
    is_paid = any(payment.state in HOLDS_MONEY for payment in payments) or (order.status in SOLD and not order.total)
    order.payment_status = PaymentStatus.PAID if is_paid else PaymentStatus.REFUNDED
    order.save(update_fields=["status", "restocked", "payment_status", *SUMS])


def state_of(payment: Payment, order: Order) -> State:
    """For a payment that took money."""
    kept = payment.amount - payment.charged_back - payment.refunded(RefundState.MADE)
    if kept <= 0:
        return State.CHARGED_BACK if payment.charged_back else State.REFUNDED
    if kept <= payment.refunded(RefundState.OWED):
        return State.REFUNDING
    return State.PAID if payment.paid_the_order and order.status in SOLD else State.REFUND_FAILED


def follow(order: Order, payment: Payment, charge: Charge) -> None:
    """Take in the gateway's news of a payment that took money. Old news changes nothing."""
    if _has_dispute_news(payment, charge):
        _follow_dispute(order, payment, charge)
    for failed in _new_failures(payment, charge):
        _follow_failure(order, payment, charge, failed)
    if (unknown := _unknown_refunds(payment, charge)) > 0:
        refund = add_refund(order, payment, _worth(order, payment, unknown), at_gateway=True)
        if refund.is_of_order and payment.refunded(RefundState.MADE, RefundState.OWED) >= payment.amount:
            order.status = Status.REFUNDED
        record_made(order, refund)
    if _confirms_what_is_owed(payment, charge):
        for refund in payment.refunds.filter(state=RefundState.OWED):
            record_made(order, refund)


def has_news(payment: Payment, charge: Charge) -> bool:
    """Whether `follow` would change anything."""
    return (
        _has_dispute_news(payment, charge)
        or bool(_new_failures(payment, charge))
        or _unknown_refunds(payment, charge) > 0
        or _confirms_what_is_owed(payment, charge)
    )


def _unknown_refunds(payment: Payment, charge: Charge) -> int:
    """Both sides count the refunds that failed too. That sum never falls, so an old report of it is only too small."""
    ours = sum(each.amount for each in payment.refunds.all() if each.state != RefundState.FAILED or each.reference)
    return charge.refunded + sum(failed.amount for failed in charge.failed_refunds) - ours


def _confirms_what_is_owed(payment: Payment, charge: Charge) -> bool:
    """Only if all has gone back. A part might be another refund of the same size, made in the dashboard."""
    is_all_back = charge.refunded >= charge.amount and _unknown_refunds(payment, charge) >= 0
    return is_all_back and payment.refunded(RefundState.OWED) > 0


def _new_failures(payment: Payment, charge: Charge) -> list[FailedRefund]:
    known = {refund.reference for refund in payment.refunds.all()}
    return [failed for failed in charge.failed_refunds if failed.reference not in known]


def _follow_failure(order: Order, payment: Payment, charge: Charge, failed: FailedRefund) -> None:
    standing = list(payment.refunds.exclude(state=RefundState.FAILED).reverse())
    suspects, to_undo = [refund for refund in standing if refund.gateway_key == failed.key], failed.amount
    if not suspects:
        # We know a dashboard's refunds only by their sum, so take the likeliest, as far as our sum is too large.
        suspects = [refund for refund in standing if refund.state == RefundState.MADE]
        suspects.sort(key=lambda refund: (not refund.at_gateway, refund.amount != failed.amount))
        to_undo = min(to_undo, max(payment.refunded(RefundState.MADE) - charge.refunded, 0))

    unseen = failed.amount
    for refund in suspects:
        if amount := min(refund.amount, to_undo):
            record_failed(order, _split_off(refund, amount), failure=failed.reason, reference=failed.reference)
            to_undo, unseen = to_undo - amount, unseen - amount
    if unseen or not failed.amount:
        refund = add_refund(order, payment, Worth(unseen), at_gateway=True)
        record_failed(order, refund, failure=failed.reason, reference=failed.reference)


def _split_off(refund: Refund, amount: int) -> Refund:
    """A row for just this much of a refund. The rest stays as it was."""
    if amount == refund.amount:
        return refund
    discount, tax = (fraction_of(each, amount, refund.amount) for each in (refund.discount, refund.tax))
    part = Worth(amount, discount, tax)
    refund.amount, refund.discount = refund.amount - amount, refund.discount - part.discount
    refund.tax -= part.tax
    refund.save()
    copied = {name: getattr(refund, name) for name in ("order", "payment", "reason", "at_gateway", "state", "made_at")}
    return Refund(**asdict(part), **copied)


def _worth(order: Order, payment: Payment, amount: int) -> Worth:
    """Of a refund that is made already, and so cannot be refused."""
    gone = gone_from(order)
    if not payment.paid_the_order or amount > order.total - gone.amount:
        return Worth(amount)
    return worth_of_amount(order, amount, before=gone)


def _has_dispute_news(payment: Payment, charge: Charge) -> bool:
    if not charge.dispute or (payment.dispute_as_of and charge.dispute.as_of < payment.dispute_as_of):
        return False
    return (charge.dispute.state, charge.charged_back) != (payment.dispute, payment.charged_back)


def _follow_dispute(order: Order, payment: Payment, charge: Charge) -> None:
    if dispute := charge.dispute:
        payment.dispute, payment.dispute_as_of, payment.charged_back = dispute.state, dispute.as_of, charge.charged_back
        payment.save(update_fields=["dispute", "dispute_as_of", "charged_back"])
        balance(order)
        key = f"{payment.id}:{dispute.state}:{dispute.as_of:%Y%m%d%H%M%S%f}"
        mail.tell_staff_of_dispute(order, dispute, key=key)
        if payment.paid_the_order:
            announce(Kind.DISPUTED, [order.id], key=key, amount=dispute.amount)
