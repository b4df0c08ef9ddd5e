"""The gateway of the 0.1.0 recipe, as a shop would have copied it. Do not bring it up to date."""

import hmac
import json
import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote
from uuid import UUID

import requests
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from shop.payments.gateways.errors import BadWebhook, GatewayError, GatewayUnavailable
from shop.payments.gateways.interface import Charge, ChargeState, Event, Gateway, PaymentRequest


class AcmeGateway(Gateway):
    name = "acme"  # Its webhooks come to /webhooks/acme. Payments store the name, so never change it.

    def __init__(self) -> None:
        if not (settings.ACME_URL and settings.ACME_SECRET):
            raise ImproperlyConfigured("The Acme gateway needs ACME_URL and ACME_SECRET.")

    def start(self, request: PaymentRequest) -> Charge:
        fields = {
            "payment_id": str(request.payment_id),  # The idempotency key: Acme makes one charge for each.
            "order_id": str(request.order_id),
            "amount": request.amount,
            "currency": request.currency,
            "description": request.description,
            "return_url": request.return_url,
            "expires_at": request.expires_at.timestamp(),
        }
        return _charge(_call("POST", json=fields))

    def fetch(self, reference: str) -> Charge:
        return _charge(_call("GET", reference))

    def expire(self, reference: str) -> Charge:
        return _charge(_call("POST", reference, "expire"))

    def refund(self, reference: str, *, key: str) -> None:
        _call("POST", reference, "refund")  # Acme refunds a charge once. If yours may not, send it `key`.

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event | None:
        try:
            signed = dict(part.split("=") for part in headers["Demo-Signature"].split(","))
            expected = hmac.new(settings.ACME_SECRET.encode(), f"{signed['t']}.".encode() + body, "sha256")
            if not hmac.compare_digest(signed["v1"], expected.hexdigest()) or abs(time.time() - int(signed["t"])) > 300:
                raise BadWebhook("Acme's signature is wrong or too old.")
            event = json.loads(body)
            return Event(id=event["id"], charge=_charge(event["charge"]))
        except (LookupError, TypeError, ValueError) as error:
            raise BadWebhook(f"Acme's webhook cannot be read: {error!r}") from error

    def charges(self, *, since: datetime) -> Iterator[Charge]:
        after = 0
        while page := _call("GET", params={"since": since.timestamp(), "after": after})["charges"]:
            yield from map(_charge, page)
            after = page[-1]["number"]


def _call(method: str, *path: str, **options: Any) -> Any:
    url = "/".join([settings.ACME_URL, "api/charges", *(quote(part, safe="") for part in path)])
    headers = {"Authorization": f"Bearer {settings.ACME_SECRET}"}
    try:
        response = requests.request(method, url, headers=headers, timeout=(3, 25), **options)
        if response.ok:
            return response.json()
    except requests.RequestException as error:
        raise GatewayUnavailable(f"Acme gave no usable answer: {error}") from error
    refusal = GatewayUnavailable if response.status_code >= 500 or response.status_code == 429 else GatewayError
    raise refusal(f"Acme answered {response.status_code}: {response.text[:200]}")


def _charge(record: dict[str, Any]) -> Charge:
    return Charge(
        payment_id=UUID(record["payment_id"]),
        reference=record["reference"],
        state=ChargeState(record["state"]),
        amount=record["amount"],
        currency=record["currency"],
        refunded=record["refunded"],
        url=f"{settings.ACME_URL}/pay/{record['reference']}",
    )
