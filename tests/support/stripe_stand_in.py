"""Stripe's API on loopback, for the real SDK to call. Requests and replies must fit the SDK's generated types.

with StripeStandIn() as stand_in, override_settings(**stand_in.settings):
    charge = get_gateway().start(request)
    stand_in.pay(charge.url)
    body, headers = stand_in.signed(stand_in.account.events[-1])

Given a `webhook_url`, it also posts each event there, before the call that caused it returns.
"""

import hmac
import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import urllib3
from stripe import params

from .stripe_account import Account, Refusal
from .stripe_types import Mismatch, as_parameters

SECRET_KEY, LIVE_KEY = "sk_test_stand_in", "sk_live_stand_in"
WEBHOOK_SECRET = "whsec_stand_in"

ROUTES = {
    "POST /v1/checkout/sessions": (Account.create_session, params.checkout.SessionCreateParams),
    "GET /v1/checkout/sessions": (Account.list_sessions, params.checkout.SessionListParams),
    "GET /v1/checkout/sessions/([^/]+)": (Account.retrieve_session, params.checkout.SessionRetrieveParams),
    "POST /v1/checkout/sessions/([^/]+)/expire": (Account.expire_session, params.checkout.SessionExpireParams),
    "POST /v1/refunds": (Account.create_refund, params.RefundCreateParams),
    "GET /v1/refunds": (Account.list_refunds, params.RefundListParams),
    "GET /v1/disputes": (Account.list_disputes, params.DisputeListParams),
    "POST /v1/coupons": (Account.create_coupon, params.CouponCreateParams),
    "GET /v1/refunds/([^/]+)": (Account.retrieve_refund, params.RefundRetrieveParams),
}


@dataclass
class Exchange:
    call: str
    headers: dict
    parameters: dict
    status: int = 0
    reply: dict | None = None


class StripeStandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, *, webhook_url=None, live=False):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.settings = {
            "PAYMENT_GATEWAY": "stripe",
            "STRIPE_API_URL": self.url,
            "STRIPE_SECRET_KEY": LIVE_KEY if live else SECRET_KEY,
            "STRIPE_WEBHOOK_SECRET": WEBHOOK_SECRET,
        }
        self.webhook_url = webhook_url
        self.account = Account(self.url, live=live)
        self.forbidden = set()  # The calls that a restricted key may not make.
        self.exchanges = []
        self.idempotency_keys = {}  # Clear it to let a day pass.
        # What goes wrong with the next requests: None, a status (a 500 is stored under the request's key),
        # "drop" or "hang" (the work is done, but no answer comes), "again" (a 400 that asks for a retry),
        # or a function to run first.
        self.faults = []
        self.closing = threading.Event()
        self._lock = threading.RLock()
        self._announced = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def pay(self, url, *, accepted=True):
        with self._lock:
            self.account.try_card(url.rpartition("/")[2], accepted=accepted)
        self.send_webhooks()

    def decline(self, url):
        self.pay(url, accepted=False)

    def refund_in_dashboard(self, reference, **amount):
        with self._lock:
            self.account.create_refund({"payment_intent": self.account.sessions[reference]["payment_intent"], **amount})
        self.send_webhooks()

    def signed(self, event, *, secret=WEBHOOK_SECRET, age=0):
        """`(body, headers)` of a webhook."""
        body, at = json.dumps(event).encode(), int(time.time() - age)
        digest = hmac.new(secret.encode(), b"%d.%b" % (at, body), "sha256").hexdigest()
        return body, {"Stripe-Signature": f"t={at},v1={digest}", "Content-Type": "application/json"}

    def send_webhooks(self):
        with self._lock:
            new, self._announced = self.account.events[self._announced :], len(self.account.events)
        for body, headers in map(self.signed, new if self.webhook_url else []):
            urllib3.request("POST", self.webhook_url, body=body, headers=headers, timeout=60, retries=False)

    def answer(self, exchange, fault):
        """Fill in the reply, and return its extra headers."""
        with self._lock:
            self.exchanges.append(exchange)
            try:
                action, names = self._admit(exchange, fault)
                key, request = exchange.headers.get("Idempotency-Key"), (exchange.call, exchange.parameters)
                if first := self.idempotency_keys.get(key):
                    if (first.call, first.parameters) != request:
                        raise Refusal(400, "This key was first used with other parameters.", type="idempotency_error")
                    exchange.status, exchange.reply = first.status, first.reply
                    return {"Idempotent-Replayed": "true"}
                if key:
                    self.idempotency_keys[key] = exchange
                if fault == 500:
                    raise Refusal(500, "Something went wrong.", type="api_error")
                exchange.status, exchange.reply = 200, action(self.account, exchange.parameters, *names)
            except Refusal as refusal:
                exchange.status, exchange.reply = refusal.status, refusal.body
            if fault == "again":
                return {"Stripe-Should-Retry": "true"}
            return {"Stripe-Should-Retry": "false"} if exchange.status == 500 else {}

    def _admit(self, exchange, fault):
        """The checks that come before the idempotency layer, whose refusals are not stored."""
        if isinstance(fault, int) and fault != 500:
            raise Refusal(fault, "Try again later.", type="api_error")
        if fault == "again":
            raise Refusal(400, "Another request is using this object.")
        if exchange.headers.get("Authorization") != f"Bearer {self.settings['STRIPE_SECRET_KEY']}":
            raise Refusal(401, "Invalid API key.")
        if exchange.call in self.forbidden:
            raise Refusal(403, "The key does not have the required permissions.")
        for pattern, (action, kind) in ROUTES.items():
            if found := re.fullmatch(pattern, exchange.call):
                try:
                    exchange.parameters = as_parameters(exchange.parameters, kind)
                except Mismatch as mismatch:
                    raise Refusal(400, str(mismatch)) from mismatch
                return action, found.groups()
        raise Refusal(404, f"Unrecognized request: {exchange.call}")


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        form = url.query or self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        exchange = Exchange(f"{self.command} {url.path}", dict(self.headers), _decode(form))
        fault = self.server.faults.pop(0) if self.server.faults else None
        if callable(fault):
            fault()
        headers = self.server.answer(exchange, fault)
        self.server.send_webhooks()
        if fault == "hang":
            self.server.closing.wait()
        if fault not in ("drop", "hang"):
            self._write(exchange, headers)

    do_GET = do_POST = respond

    def _write(self, exchange, headers):
        body = json.dumps(exchange.reply).encode()
        self.send_response(exchange.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # The caller gave up.
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        pass


def _decode(form):
    """`a[0][b]=c` is `{"a": [{"b": "c"}]}`."""
    tree = {}
    for name, value in parse_qsl(form, keep_blank_values=True):
        *parents, leaf = re.findall(r"[^\[\]]+", name)
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[leaf] = value
    return _with_lists(tree)


def _with_lists(tree):
    if not isinstance(tree, dict):
        return tree
    values = {name: _with_lists(value) for name, value in tree.items()}
    return list(values.values()) if "0" in values else values
