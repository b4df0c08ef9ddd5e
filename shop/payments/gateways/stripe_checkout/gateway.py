import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime

import stripe
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.datastructures import CaseInsensitiveMapping
from stripe.checkout import Session
from stripe.params import RefundCreateParams, RefundListParams
from stripe.params.checkout import SessionCreateParams, SessionListParams

from ..errors import AmountRefused, GatewayError, GatewayUnavailable, RefundRefused
from ..interface import Charge, ChargeState, Dispute, Event, Gateway, Notice, PaymentRequest
from . import amounts, bill, sessions, webhooks
from .calls import Calls, calling_stripe, is_passing, is_replay

log = logging.getLogger(__name__)

PAGE_SIZE = 100  # The most that Stripe allows.


class StripeGateway(Gateway):
    name = "stripe"

    def __init__(self) -> None:
        if settings.CURRENCY in amounts.UNKNOWN_UNIT:
            raise ImproperlyConfigured(
                f"CURRENCY cannot be {settings.CURRENCY} with Stripe, whose documentation does not settle its unit."
            )
        self.is_test = settings.STRIPE_SECRET_KEY.startswith(("sk_test_", "rk_test_", "rkcs_test_"))

    def minimum(self, currency: str) -> int:
        return amounts.minimum(currency)

    def start(self, request: PaymentRequest) -> Charge:
        with calling_stripe() as calls:
            try:
                session = _open(calls, request, _bill(calls, request), f"start-{request.payment_id}")
            except stripe.InvalidRequestError as error:
                if "amount" in f"{error.code} {error.param}":
                    raise AmountRefused(f"Stripe refused the amount: {error!r}") from error
                raise
            return _read(calls, _retrieve(calls, session.id)) if is_replay(session) else sessions.as_charge(session)

    def fetch(self, reference: str) -> Charge:
        with calling_stripe() as calls:
            return _read(calls, _retrieve(calls, reference))

    def look_up(self, subject: str) -> Charge | None:
        return next(_list({"payment_intent": subject}), None)

    def expire(self, reference: str) -> Charge:
        with calling_stripe() as calls:
            try:
                return sessions.as_charge(calls.send(lambda client: client.v1.checkout.sessions.expire(reference)))
            except stripe.InvalidRequestError as error:
                # Only an open session can be expired. The buyer or an earlier call may have come first.
                charge = _read(calls, _retrieve(calls, reference))
                if charge.state == ChargeState.OPEN:
                    raise GatewayUnavailable(f"Stripe cannot close {reference} just now: {error!r}") from error
                return charge

    def refund(self, reference: str, *, key: str) -> None:
        _refund(reference, None, key)

    def refund_part(self, reference: str, *, amount: int, key: str) -> None:
        _refund(reference, amount, key)

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event | Notice | None:
        return webhooks.read(body, CaseInsensitiveMapping(headers).get("Stripe-Signature"), is_test=self.is_test)

    def charges(self, *, since: datetime) -> Iterator[Charge]:
        return _list({"created": {"gte": int(since.timestamp())}})


def _bill(calls: Calls, request: PaymentRequest) -> SessionCreateParams:
    if not bill.can_itemise(request):
        return bill.in_one_line(request)
    if coupon := bill.coupon(request):
        try:
            calls.send(lambda client: client.v1.coupons.create(coupon))
        except (stripe.InvalidRequestError, stripe.PermissionError) as error:
            if error.code != "resource_already_exists":  # As with a restricted key that may not write coupons.
                log.warning("coupon_refused", extra={"error": error})
                return bill.in_one_line(request)
    return bill.itemised(request)


def _open(calls: Calls, request: PaymentRequest, lines: SessionCreateParams, key: str) -> Session:
    fitting, other = sessions.parameters(request, lines)
    try:
        try:
            return _create(calls, fitting, key)
        except stripe.IdempotencyError:
            return _create(calls, other, key)
    except stripe.InvalidRequestError as error:
        if request.email and (error.code == "email_invalid" or error.param == "customer_email"):
            return _open(calls, replace(request, email=""), lines, f"{key}-no-email")  # Stripe's page then asks.
        raise


def _create(calls: Calls, parameters: SessionCreateParams, key: str) -> Session:
    return calls.send_once(key, lambda client, options: client.v1.checkout.sessions.create(parameters, options))


def _retrieve(calls: Calls, reference: str) -> Session:
    if not reference:
        raise GatewayError("The charge has no reference.")
    return calls.send(lambda client: client.v1.checkout.sessions.retrieve(reference, {"expand": [sessions.REFUNDS]}))


def _list(which: SessionListParams) -> Iterator[Charge]:
    query: SessionListParams = {**which, "expand": [f"data.{sessions.REFUNDS}"], "limit": PAGE_SIZE}
    while True:
        with calling_stripe() as calls:  # Not the SDK's own paging: each page gets retries and a new deadline.
            page = calls.send(lambda client: client.v1.checkout.sessions.list(query))
        for session in filter(sessions.may_be_ours, page.data):
            with calling_stripe() as calls:
                charge = _read(calls, session)
            yield charge
        if not page.has_more:
            return
        query["starting_after"] = page.data[-1].id


def _read(calls: Calls, session: Session) -> Charge:
    """From an expanded session. Only a dispute, or more refunds than came with it, costs a call."""
    charge, latest = sessions.as_charge(session), sessions.latest_charge(session)
    if latest is None:
        return charge
    if refunds := _refunds_of(calls, latest):
        charge = sessions.with_refunds(charge, refunds)
    return replace(charge, dispute=_dispute_of(calls, latest, charge)) if latest.disputed else charge


def _refunds_of(calls: Calls, latest: stripe.Charge) -> list[stripe.Refund]:
    page = getattr(latest, "refunds", None)
    refunds = list(page.data) if page else []
    query: RefundListParams = {"charge": latest.id, "limit": PAGE_SIZE}
    while page and page.has_more:
        query["starting_after"] = refunds[-1].id
        page = calls.send(lambda client: client.v1.refunds.list(query))
        refunds += page.data
    return refunds


def _dispute_of(calls: Calls, latest: stripe.Charge, charge: Charge) -> Dispute:
    now = datetime.now(UTC)
    try:
        found = calls.send(lambda client: client.v1.disputes.list({"charge": latest.id, "limit": PAGE_SIZE})).data
    except stripe.PermissionError as error:
        log.error("disputes_not_readable", extra={"error": error})
        found = []
    return sessions.as_dispute(found, charge.currency, as_of=now) if found else Dispute("open", charge.amount, now)


def _refund(reference: str, amount: int | None, key: str) -> None:
    with calling_stripe() as calls:
        session = _retrieve(calls, reference)
        charge, latest = sessions.as_charge(session), sessions.latest_charge(session)
        if charge.state != ChargeState.PAID or latest is None:
            raise GatewayError(f"{reference} was not paid, so it cannot be refunded.")
        # Stripe forgets an idempotency key after a day, so the refund carries ours too.
        refund = next((each for each in _refunds_of(calls, latest) if sessions.key_of(each) == key), None)
        if refund is None:
            asked: RefundCreateParams = {"payment_intent": str(latest.payment_intent), "metadata": {"key": key}}
            if amount is not None:
                asked["amount"] = amounts.to_stripe(amount, charge.currency)
            try:
                made = calls.send_once(f"refund-{key}", lambda client, once: client.v1.refunds.create(asked, once))
            except (stripe.InvalidRequestError, stripe.CardError) as error:
                if amount is None and error.code == "charge_already_refunded":  # By someone else.
                    return
                if is_passing(error):
                    raise
                raise RefundRefused(f"Stripe refused it ({error.code}): {error.user_message}") from error
            refund = calls.send(lambda client: client.v1.refunds.retrieve(made.id)) if is_replay(made) else made
    if refund.status not in sessions.ACCEPTED:
        raise (RefundRefused if refund.status in sessions.FAILED else GatewayError)(sessions.why_not(refund))
