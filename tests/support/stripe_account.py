"""The records of a Stripe account, and the rules that Stripe documents for them."""

import secrets
import time

import stripe

from .stripe_types import as_reply

REFUNDS = "payment_intent.latest_charge"


class Refusal(Exception):
    def __init__(self, status, message, *, type="invalid_request_error", **details):
        self.status = status
        self.body = {"error": {"type": type, "message": message, **details}}


class Account:
    def __init__(self, url):
        self.url = url
        self.sessions = {}
        self.charges = {}  # The latest of each payment intent.
        self.refunds = {}
        self.events = []
        self.refund_status = "succeeded"
        self.managed_payments = False  # For a session that does not say.

    def create_session(self, given):
        now = int(time.time())
        expires_at = given.get("expires_at", now + 86_400)
        if not 1_800 <= expires_at - now <= 86_400:
            raise Refusal(400, "expires_at must be from 30 minutes to 24 hours away.", param="expires_at")
        if given.get("managed_payments", {}).get("enabled", self.managed_payments):
            raise Refusal(400, "Managed Payments needs a tax code for each product.", param="line_items")
        items = given["line_items"]
        session = _new("cs_test", "checkout.session")
        copied = ("mode", "metadata", "client_reference_id", "customer_email", "success_url", "cancel_url")
        self.sessions[session["id"]] = session | {
            **{name: given[name] for name in copied if name in given},
            "amount_total": sum(item["quantity"] * item["price_data"]["unit_amount"] for item in items),
            "currency": items[0]["price_data"]["currency"],
            "expires_at": expires_at,
            "payment_intent": None,
            "payment_method_types": ["card"],
            "payment_status": "unpaid",
            "status": "open",
            "url": f"{self.url}/pay/{session['id']}",
            "_for_charge": given.get("payment_intent_data", {}).get("metadata", {}),
        }
        return self.retrieve_session(given, session["id"])

    def retrieve_session(self, given, reference):
        session = {name: value for name, value in _find(self.sessions, reference).items() if name != "_for_charge"}
        if expand := set(given.get("expand", [])) - {REFUNDS}:
            raise Refusal(400, f"The stand-in cannot expand {expand}.")
        if given.get("expand") and (charge := self.charges.get(session["payment_intent"])):
            session["payment_intent"] = {
                **{name: charge[name] for name in ("amount", "currency", "metadata")},
                "id": charge["payment_intent"],
                "status": "succeeded" if charge["paid"] else "requires_payment_method",
                "latest_charge": charge,
            }
        return as_reply(session, stripe.checkout.Session)

    def list_sessions(self, given):
        limit = given.get("limit", 10)
        if not 1 <= limit <= 100 or not all(path.startswith("data.") for path in given.get("expand", [])):
            raise Refusal(400, "limit must be from 1 to 100, and a list's expansions start with 'data.'.")
        since = given.get("created", {}).get("gte", 0)
        found = [reference for reference, session in reversed(self.sessions.items()) if session["created"] >= since]
        if "starting_after" in given:
            found = found[found.index(given["starting_after"]) + 1 :]
        each = {"expand": [path.removeprefix("data.") for path in given.get("expand", [])]}
        data = [self.retrieve_session(each, reference) for reference in found[:limit]]
        return {"object": "list", "url": "/v1/checkout/sessions", "has_more": len(found) > limit, "data": data}

    def expire_session(self, given, reference):
        self._open_session(reference).update(status="expired", url=None)
        self.announce("checkout.session.expired", self.retrieve_session({}, reference))
        return self.retrieve_session(given, reference)

    def try_card(self, reference, *, accepted):
        session = self._open_session(reference)
        intent = session["payment_intent"] = session["payment_intent"] or _new("pi", "payment_intent")["id"]
        self.charges[intent] = _new("ch", "charge") | {
            "amount": session["amount_total"],
            "amount_refunded": 0,
            "currency": session["currency"],
            "metadata": session["_for_charge"],
            "paid": accepted,
            "payment_intent": intent,
            "status": "succeeded" if accepted else "failed",
        }
        self.announce(f"charge.{self.charges[intent]['status']}", as_reply(self.charges[intent], stripe.Charge))
        if accepted:
            session.update(status="complete", payment_status="paid", url=None)
            self.announce("checkout.session.completed", self.retrieve_session({}, reference))

    def create_refund(self, given):
        charge = _find(self.charges, given["payment_intent"])
        if not charge["paid"]:
            raise Refusal(400, "This PaymentIntent has no successful charge to refund.")
        if not (left := charge["amount"] - charge["amount_refunded"]):
            raise Refusal(400, "The charge has already been refunded.", code="charge_already_refunded")
        refund = _new("re", "refund") | {
            "amount": given.get("amount", left),
            "charge": charge["id"],
            "currency": charge["currency"],
            "payment_intent": charge["payment_intent"],
            "status": self.refund_status,
        }
        self.refunds[refund["id"]] = refund
        if refund["status"] in ("succeeded", "pending"):
            charge["amount_refunded"] += refund["amount"]
            charge["refunded"] = charge["amount_refunded"] == charge["amount"]
            self.announce("charge.refunded", as_reply(charge, stripe.Charge))
        return self.retrieve_refund({}, refund["id"])

    def retrieve_refund(self, given, refund_id):
        return as_reply(_find(self.refunds, refund_id), stripe.Refund)

    def fail_refund(self, refund_id):
        refund = self.refunds[refund_id]
        refund.update(status="failed", failure_reason="expired_or_canceled_card")
        charge = self.charges[refund["payment_intent"]]
        charge.update(amount_refunded=charge["amount_refunded"] - refund["amount"], refunded=False)
        self.announce("refund.failed", self.retrieve_refund({}, refund_id))

    def announce(self, kind, subject):
        event = _new("evt", "event") | {"type": kind, "api_version": stripe.api_version, "data": {"object": subject}}
        self.events.append(as_reply(event, stripe.Event))

    def _open_session(self, reference):
        session = _find(self.sessions, reference)
        if session["status"] != "open":
            raise Refusal(400, f"This Checkout Session is {session['status']}, not open.")
        return session


def _new(prefix, kind):
    return {"id": f"{prefix}_{secrets.token_hex(12)}", "object": kind, "created": int(time.time())}


def _find(records, name):
    if name not in records:
        raise Refusal(404, f"No such object: {name!r}", code="resource_missing")
    return records[name]
