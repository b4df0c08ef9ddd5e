"""The records of a Stripe account, and the rules that Stripe documents for them."""

import re
import secrets
import time

import stripe

from .stripe_types import as_reply

REFUNDS = "payment_intent.latest_charge.refunds"


class Refusal(Exception):
    def __init__(self, status, message, *, type="invalid_request_error", **details):
        self.status = status
        self.body = {"error": {"type": type, "message": message, **details}}


class Account:
    def __init__(self, url, *, live=False):
        self.url, self.live = url, live
        self.minimums = {"usd": 50}  # For another currency it is what converts to that.
        self.coupons = {}
        self.disputes = {}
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
        if not re.fullmatch(r"[!-~]+@[!-~]+\.[a-z]{2,}", given.get("customer_email", "none@example.com")):
            raise Refusal(400, "Invalid email address.", code="email_invalid", param="customer_email")
        if len(items) > 100 or len(given.get("discounts", [])) > 1:
            raise Refusal(400, "A session takes up to 100 items and one discount.", param="line_items")
        total = sum(item["quantity"] * item["price_data"]["unit_amount"] for item in items)
        total -= sum(_find(self.coupons, each["coupon"])["amount_off"] for each in given.get("discounts", []))
        if total < self.minimums.get(items[0]["price_data"]["currency"], 0):
            raise Refusal(400, "The total amount due is under the minimum.", code="amount_too_small")
        session = _new("cs_live" if self.live else "cs_test", "checkout.session")
        copied = ("mode", "metadata", "client_reference_id", "customer_email", "success_url", "cancel_url")
        self.sessions[session["id"]] = session | {
            **{name: given[name] for name in copied if name in given},
            "amount_total": total,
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

    def create_coupon(self, given):
        if given["id"] in self.coupons:
            raise Refusal(400, "Coupon already exists.", code="resource_already_exists")
        if len(given["name"]) > 40:
            raise Refusal(400, "A coupon's name has at most 40 characters.", param="name")
        self.coupons[given["id"]] = given
        return as_reply(given, stripe.Coupon)

    def retrieve_session(self, given, reference):
        session = {name: value for name, value in _find(self.sessions, reference).items() if name != "_for_charge"}
        if expand := set(given.get("expand", [])) - {REFUNDS}:
            raise Refusal(400, f"The stand-in cannot expand {expand}.")
        if given.get("expand") and (charge := self.charges.get(session["payment_intent"])):
            session["payment_intent"] = {
                **{name: charge[name] for name in ("amount", "currency", "metadata")},
                "id": charge["payment_intent"],
                "status": "succeeded" if charge["paid"] else "requires_payment_method",
                "latest_charge": charge | {"refunds": self.list_refunds({"charge": charge["id"]})},
            }
        return as_reply(session, stripe.checkout.Session)

    def list_sessions(self, given):
        limit = given.get("limit", 10)
        if not 1 <= limit <= 100 or not all(path.startswith("data.") for path in given.get("expand", [])):
            raise Refusal(400, "limit must be from 1 to 100, and a list's expansions start with 'data.'.")
        since = given.get("created", {}).get("gte", 0)
        found = [reference for reference, session in reversed(self.sessions.items()) if session["created"] >= since]
        if "payment_intent" in given:
            found = [each for each in found if self.sessions[each]["payment_intent"] == given["payment_intent"]]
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
        disputes = [each for each in self.disputes.values() if each["charge"] == charge["id"]]
        if any(each["status"] in ("needs_response", "under_review", "lost") for each in disputes):
            raise Refusal(400, "The charge has been charged back.", code="charge_disputed")
        if given.get("amount", left) > left:
            raise Refusal(400, "The amount is greater than what is unrefunded.", param="amount")
        refund = _new("re", "refund") | {
            "metadata": given.get("metadata", {}),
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

    def list_refunds(self, given):
        found = [name for name, refund in reversed(self.refunds.items()) if refund["charge"] == given["charge"]]
        if "starting_after" in given:
            found = found[found.index(given["starting_after"]) + 1 :]
        data = [self.retrieve_refund({}, name) for name in found[: given.get("limit", 10)]]
        return {"object": "list", "url": "/v1/refunds", "has_more": len(found) > len(data), "data": data}

    def dispute(self, reference, status="needs_response", **fields):
        """Open the dispute of a session's charge, or move it on."""
        charge = self.charges[self.sessions[reference]["payment_intent"]]
        is_new, charge["disputed"] = reference not in self.disputes, True
        copied = {name: charge[name] for name in ("amount", "currency", "payment_intent")}
        dispute = self.disputes.setdefault(reference, _new("du", "dispute") | copied | {"charge": charge["id"]})
        dispute.update(status=status, **fields)
        step = "created" if is_new else "closed" if status in ("won", "lost", "warning_closed") else "updated"
        self.announce(f"charge.dispute.{step}", as_reply(dispute, stripe.Dispute))

    def list_disputes(self, given):
        data = [as_reply(each, stripe.Dispute) for each in self.disputes.values() if each["charge"] == given["charge"]]
        return {"object": "list", "url": "/v1/disputes", "has_more": False, "data": data}

    def fail_refund(self, refund_id):
        refund = self.refunds[refund_id]
        refund.update(status="failed", failure_reason="expired_or_canceled_card")
        charge = self.charges[refund["payment_intent"]]
        charge.update(amount_refunded=charge["amount_refunded"] - refund["amount"], refunded=False)
        self.announce("refund.failed", self.retrieve_refund({}, refund_id))

    def announce(self, kind, subject):
        event = _new("evt", "event") | {"type": kind, "api_version": stripe.api_version, "data": {"object": subject}}
        self.events.append(as_reply(event | {"livemode": self.live}, stripe.Event))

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
