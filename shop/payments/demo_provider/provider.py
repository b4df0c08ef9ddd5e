"""The provider's routes: `/pay` for buyers, `/api` for the shop, `/control` for whoever tests the shop."""

import hmac
import time
from dataclasses import asdict
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from . import fields, page
from .behaviour import WEBHOOKS
from .ledger import Ledger
from .records import Records, Row
from .settings import Settings
from .web import Refusal, Request, Response, as_json
from .webhooks import Webhooks


class Provider:
    def __init__(self, settings: Settings) -> None:
        records = Records(settings.data)
        self.secret = settings.secret
        self.behaviour = settings.behaviour
        self.webhooks = Webhooks(records, url=settings.webhook_url, secret=settings.secret)
        self.ledger = Ledger(records, self.webhooks)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        try:
            response = self._route(Request(environ))
        except Refusal as refusal:
            response = as_json({"error": str(refusal)}, refusal.status)
        except fields.Invalid as invalid:
            response = as_json({"error": str(invalid)}, 400)
        body = response.body.encode()
        headers = {**response.headers, "Content-Length": str(len(body)), "Cache-Control": "no-store"}
        start_response(f"{response.status} {HTTPStatus(response.status).phrase}", list(headers.items()))
        return [] if environ["REQUEST_METHOD"] == "HEAD" else [body]

    def _route(self, request: Request) -> Response:
        match request.method, *request.path:
            case "GET", "healthz":
                return as_json({"status": "ok"})
            case "GET", "pay", reference:
                return self._show(reference)
            case "POST", "pay", reference:
                return self._pay(reference, request.form())
            case _, "api", *_:
                self._check_secret(request)
                answer = self._api(request)
                time.sleep(self.behaviour.delay)  # After the work, so that a webhook can overtake the answer.
                return as_json(answer)
            case _, "control", *_:
                self._check_secret(request)
                return as_json(self._control(request))
        raise Refusal(404, "There is no such page.")

    def _show(self, reference: str, *, declined: bool = False) -> Response:
        charge = self.ledger.find(reference)
        return page.show(charge, self.ledger.lines(charge), declined=declined)

    def _pay(self, reference: str, form: dict[str, str]) -> Response:
        outcome = fields.choice(form, "outcome", ("paid", "declined"))
        webhook = fields.choice(form, "webhook", WEBHOOKS) if "webhook" in form else None
        if outcome == "declined" or self.behaviour.cards == "decline":
            return self._show(reference, declined=True)
        charge = self.ledger.pay(reference, self.behaviour.webhook_delays(webhook))
        return Response(303, headers={"Location": charge["return_url"]})

    def _api(self, request: Request) -> Row:
        match request.method, *request.path[1:]:
            case "POST", "charges":
                return self._open(request.json())
            case "GET", "charges":
                return self._list(request.query)
            case "GET", "charges", reference:
                return self.ledger.find(reference)
            case "POST", "charges", reference, "expire":
                return self.ledger.expire(reference, self.behaviour.webhook_delays())
            case "POST", "charges", reference, "refund":
                return self.ledger.refund(reference, self.behaviour.webhook_delays())
            case "POST", "charges", reference, "refunds":
                given = request.json()
                amount, key = fields.whole_number(given, "amount"), fields.text(given, "key")
                return self.ledger.refund_part(reference, self.behaviour.webhook_delays(), amount=amount, key=key)
        raise Refusal(404, "There is no such call.")

    def _control(self, request: Request) -> Row:
        match request.method, *request.path[1:]:
            case "GET", "behaviour":
                return asdict(self.behaviour)
            case "POST", "behaviour":
                self.behaviour = self.behaviour.changed(request.json())
                return asdict(self.behaviour)
            case "GET", "charges":
                return self._list(request.query)
            case "GET", "charges", reference, "events":
                return {"events": self.webhooks.history(reference)}
            case "POST", "events", event_id, "resend":
                self.webhooks.send(event_id)
                return {}
            case "POST", "ping":
                return {"failure": self.webhooks.ping()}
            case "POST", "forget":
                if not isinstance(payment_ids := request.json().get("payment_ids"), list):
                    raise fields.Invalid("payment_ids must be a list.")
                self.ledger.forget(payment_ids)
                return {}
        raise Refusal(404, "There is no such call.")

    def _open(self, given: fields.Given) -> Row:
        return self.ledger.open(
            payment_id=fields.text(given, "payment_id"),
            order_id=fields.text(given, "order_id"),
            amount=fields.whole_number(given, "amount"),
            currency=fields.text(given, "currency", "[A-Z]{3}", "an upper-case ISO 4217 code"),
            description=fields.text(given, "description"),
            return_url=fields.url(given, "return_url"),
            expires_at=fields.number(given, "expires_at"),
            lines=fields.lines(given, "lines"),
        )

    def _list(self, query: fields.Given) -> Row:
        query = {"since": 0, "after": 0, **query}
        since, after = fields.number(query, "since"), fields.whole_number(query, "after")
        return {"charges": self.ledger.page(since=since, after=after)}

    def _check_secret(self, request: Request) -> None:
        if not hmac.compare_digest(request.authorization.encode(), f"Bearer {self.secret}".encode()):
            raise Refusal(401, "Send the header 'Authorization: Bearer' with DEMO_GATEWAY_SECRET.")
