"""From a payment request to a Checkout Session, and from a session to a charge."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import UUID

import stripe
from django.conf import settings
from stripe.checkout import Session
from stripe.params.checkout import SessionCreateParams

from ..interface import Charge, ChargeState, Dispute, FailedRefund, PaymentRequest
from .amounts import from_stripe

# Stripe lets a session last from 30 minutes to 24 hours. The margin is for slow calls and clocks that differ.
MARGIN = timedelta(minutes=2)
SHORTEST, LONGEST = timedelta(minutes=30) + MARGIN, timedelta(hours=24) - MARGIN

# What to expand in order to see the refunds.
REFUNDS = "payment_intent.latest_charge.refunds"
ACCEPTED, FAILED = ("succeeded", "pending"), ("failed", "canceled")


def parameters(request: PaymentRequest, bill: SessionCreateParams) -> tuple[SessionCreateParams, SessionCreateParams]:
    """The parameters that fit now, and the others that this request may have been sent with before.

    A repeat must send what the first call sent, so the session's end comes from the hold's and not from the clock.
    Where that is out of Stripe's range, the session gets Stripe's default of 24 hours.
    """
    ends_at = request.expires_at + SHORTEST + MARGIN
    plain = _plain(request) | bill
    timed: SessionCreateParams = {**plain, "expires_at": int(ends_at.timestamp())}
    return (timed, plain) if SHORTEST <= ends_at - datetime.now(UTC) <= LONGEST else (plain, timed)


def _plain(request: PaymentRequest) -> SessionCreateParams:
    metadata = {"shop": settings.SITE_URL, "payment_id": str(request.payment_id), "order_id": str(request.order_id)}
    plain: SessionCreateParams = {
        "mode": "payment",
        # Cards, which include Apple Pay and Google Pay, settle at once. A bank debit would outlast any hold.
        "allowed_payment_method_types": ["card"],
        # Whatever the dashboard says, the buyer pays the order's total in the order's currency.
        "adaptive_pricing": {"enabled": False},
        # Some accounts come with it on. Stripe would then be the seller, ask for tax codes and add tax.
        "managed_payments": {"enabled": False},
        "client_reference_id": str(request.order_id),
        "metadata": metadata,
        "payment_intent_data": {"metadata": metadata},  # Stripe copies it to the charge, which refund events carry.
        "success_url": request.return_url,
        "cancel_url": request.return_url,
    }
    if request.email:
        plain["customer_email"] = request.email
    return plain


def may_be_ours(record: Session | stripe.Charge) -> bool:
    """One Stripe account may serve other programs too."""
    try:
        return bool(payment_id(record) and getattr(record.metadata, "shop", None))
    except ValueError:
        return False


def is_from_elsewhere(record: Session | stripe.Charge) -> bool:
    """From a staging copy, say, or from before `SITE_URL` changed."""
    return getattr(record.metadata, "shop", None) != settings.SITE_URL


def payment_id(record: Session | stripe.Charge) -> UUID:
    return UUID(getattr(record.metadata, "payment_id", ""))


def as_charge(session: Session) -> Charge:
    currency = (session.currency or "").upper()
    latest = latest_charge(session)
    return Charge(
        payment_id=payment_id(session),
        reference=session.id,
        state=_state(session),
        amount=from_stripe(session.amount_total or 0, currency),
        currency=currency,
        refunded=from_stripe(latest.amount_refunded, currency) if latest else 0,
        url=session.url or "",
        from_elsewhere=is_from_elsewhere(session),
    )


def latest_charge(session: Session) -> stripe.Charge | None:
    return getattr(session.payment_intent, "latest_charge", None)  # In a webhook, the intent is only an id.


def with_refunds(charge: Charge, refunds: Sequence[stripe.Refund]) -> Charge:
    failed = tuple(
        FailedRefund(refund.id, from_stripe(refund.amount, charge.currency), why_not(refund), key_of(refund))
        for refund in refunds
        if refund.status in FAILED
    )
    refunded = sum(refund.amount for refund in refunds if refund.status in ACCEPTED)
    return replace(charge, refunded=from_stripe(refunded, charge.currency), failed_refunds=failed)


def key_of(refund: stripe.Refund) -> str:
    return getattr(getattr(refund, "metadata", None), "key", "")


def why_not(refund: stripe.Refund) -> str:
    reason = getattr(refund, "failure_reason", None) or "no reason given"
    return f"Stripe's refund {refund.id} has the status {refund.status}: {reason}."


def as_dispute(disputes: Sequence[stripe.Dispute], currency: str, *, as_of: datetime) -> Dispute:
    """A charge seldom has more than one. It is open while any is."""
    lost = [each for each in disputes if each.status == "lost" or (each.status == "prevented" and _took_money(each))]
    unfinished = [each for each in disputes if each.status not in ("won", "lost", "warning_closed", "prevented")]
    amount = from_stripe(sum(each.amount for each in unfinished or lost or disputes), currency)
    return Dispute("open" if unfinished else "lost" if lost else "won", amount, as_of)


def _took_money(dispute: stripe.Dispute) -> bool:
    return sum(movement.amount for movement in dispute.balance_transactions) < 0


def _state(session: Session) -> ChargeState:
    if session.status == "complete" and session.payment_status in ("paid", "no_payment_required"):
        return ChargeState.PAID
    return ChargeState.EXPIRED if session.status == "expired" else ChargeState.OPEN
