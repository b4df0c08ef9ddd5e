"""Stripe's events, as the shop's."""

import stripe
from django.conf import settings

from ..errors import BadWebhook
from ..interface import Charge, ChargeState, Event, Notice
from . import sessions
from .amounts import from_stripe


def read(body: bytes, signature: str | None, *, is_test: bool) -> Event | Notice | None:
    try:
        event = stripe.Webhook.construct_event(body, signature, settings.STRIPE_WEBHOOK_SECRET)
        if not is_test and not event.livemode:  # The sandbox's signing secret was left in place.
            raise BadWebhook("Stripe's webhook comes from a sandbox, and the key is live. Set STRIPE_WEBHOOK_SECRET.")
        if intent := _troubled_intent(event):
            return Notice(id=event.id, subject=intent)
        charge = _charge(event)
        return Event(id=event.id, charge=charge) if charge else None
    except stripe.SignatureVerificationError as error:
        # Only its first line, and no traceback: the rest may quote the end of our secret.
        raise BadWebhook(f"Stripe's webhook was refused: {str(error).splitlines()[0]}") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise BadWebhook(f"Stripe's webhook cannot be read: {type(error).__name__}") from error


def _troubled_intent(event: stripe.Event) -> str | None:
    """A dispute or a refund has none of the charge's metadata, so only a call can tell whose it is."""
    subject: object = event.data.object
    if isinstance(subject, stripe.Dispute) or (
        isinstance(subject, stripe.Refund) and subject.status in sessions.FAILED
    ):
        return subject.payment_intent if isinstance(subject.payment_intent, str) else None
    return None


def _charge(event: stripe.Event) -> Charge | None:
    subject: object = event.data.object
    match event.type, subject:
        case (
            "checkout.session.completed" | "checkout.session.async_payment_succeeded" | "checkout.session.expired",
            stripe.checkout.Session() as session,
        ) if sessions.may_be_ours(session):
            return sessions.as_charge(session)
        case "charge.refunded", stripe.Charge() as refunded if sessions.may_be_ours(refunded):
            currency = refunded.currency.upper()
            return Charge(
                payment_id=sessions.payment_id(refunded),
                reference="",  # Stripe's charge does not name its session.
                state=ChargeState.PAID,
                amount=from_stripe(refunded.amount, currency),
                currency=currency,
                refunded=from_stripe(refunded.amount_refunded, currency),
                from_elsewhere=sessions.is_from_elsewhere(refunded),
            )
    return None
