from collections.abc import Iterator, Mapping
from datetime import datetime

import stripe
from django.utils.datastructures import CaseInsensitiveMapping
from stripe.checkout import Session
from stripe.params.checkout import SessionCreateParams, SessionListParams

from ..errors import GatewayError, GatewayUnavailable
from ..interface import Charge, ChargeState, Event, Gateway, PaymentRequest
from . import sessions, webhooks
from .calls import Calls, calling_stripe, is_replay

PAGE_SIZE = 100  # The most that Stripe allows.


class StripeGateway(Gateway):
    name = "stripe"

    def start(self, request: PaymentRequest) -> Charge:
        key = f"start-{request.payment_id}"
        fitting, other = sessions.parameters(request)
        with calling_stripe() as calls:
            try:
                session = _create(calls, fitting, key)
            except stripe.IdempotencyError:
                session = _create(calls, other, key)
            return sessions.as_charge(_retrieve(calls, session.id) if is_replay(session) else session)

    def fetch(self, reference: str) -> Charge:
        with calling_stripe() as calls:
            return sessions.as_charge(_retrieve(calls, reference))

    def expire(self, reference: str) -> Charge:
        with calling_stripe() as calls:
            try:
                return sessions.as_charge(calls.send(lambda client: client.v1.checkout.sessions.expire(reference)))
            except stripe.InvalidRequestError as error:
                # Only an open session can be expired. The buyer or an earlier call may have come first.
                charge = sessions.as_charge(_retrieve(calls, reference))
                if charge.state == ChargeState.OPEN:
                    raise GatewayUnavailable(f"Stripe cannot close {reference} just now: {error!r}") from error
                return charge

    def refund(self, reference: str, *, key: str) -> None:
        with calling_stripe() as calls:
            session = _retrieve(calls, reference)
            charge = sessions.as_charge(session)
            if charge.state != ChargeState.PAID:
                raise GatewayError(f"{reference} was not paid, so it cannot be refunded.")
            # Stripe forgets a key after a day, so the key alone would not make a repeat safe.
            if charge.refunded < charge.amount and isinstance(session.payment_intent, stripe.PaymentIntent):
                _refund_the_rest(calls, session.payment_intent.id, f"refund-{key}")

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event | None:
        return webhooks.read(body, CaseInsensitiveMapping(headers).get("Stripe-Signature"))

    def charges(self, *, since: datetime) -> Iterator[Charge]:
        query: SessionListParams = {
            "created": {"gte": int(since.timestamp())},
            "expand": [f"data.{sessions.REFUNDS}"],
            "limit": PAGE_SIZE,
        }
        while True:
            with calling_stripe() as calls:  # Not the SDK's own paging: each page gets retries and a new deadline.
                page = calls.send(lambda client: client.v1.checkout.sessions.list(query))
            yield from (sessions.as_charge(session) for session in page.data if sessions.is_ours(session))
            if not page.has_more:
                return
            query["starting_after"] = page.data[-1].id


def _create(calls: Calls, parameters: SessionCreateParams, key: str) -> Session:
    return calls.send_once(key, lambda client, options: client.v1.checkout.sessions.create(parameters, options))


def _retrieve(calls: Calls, reference: str) -> Session:
    if not reference:
        raise GatewayError("The charge has no reference.")
    return calls.send(lambda client: client.v1.checkout.sessions.retrieve(reference, {"expand": [sessions.REFUNDS]}))


def _refund_the_rest(calls: Calls, intent: str, key: str) -> None:
    try:
        made = calls.send_once(key, lambda client, once: client.v1.refunds.create({"payment_intent": intent}, once))
    except stripe.InvalidRequestError as error:
        if error.code == "charge_already_refunded":  # By someone else, since we looked.
            return
        raise
    refund = calls.send(lambda client: client.v1.refunds.retrieve(made.id)) if is_replay(made) else made
    if refund.status not in ("succeeded", "pending"):
        reason = getattr(refund, "failure_reason", None) or "no reason given"
        raise GatewayError(f"Stripe's refund {refund.id} has the status {refund.status}: {reason}.")
