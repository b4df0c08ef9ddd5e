"""The client of the demo provider, which runs as a process of its own and moves no real money."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any
from urllib.parse import quote, urlencode
from uuid import UUID

import urllib3
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.datastructures import CaseInsensitiveMapping

from shop.payments.demo_provider import signature

from .errors import BadWebhook, GatewayError, GatewayUnavailable, RefundRefused
from .interface import Charge, ChargeState, Event, Gateway, PaymentRequest

# Together under the 35 s that NGINX waits for a web node.
TIMEOUT = urllib3.Timeout(connect=3, read=25)

_connections = urllib3.PoolManager(maxsize=128, retries=False)


class DemoGateway(Gateway):
    name = "demo"

    def __init__(self) -> None:
        # Outside a demo its orders are marked as tests, so that a shop which opens on this database does not ship them.
        self.is_test = not settings.DEMO_MODE
        if not (settings.DEMO_MODE or settings.STAGING_MODE):
            raise ImproperlyConfigured(
                "PAYMENT_GATEWAY names the demo gateway, which works only with DEMO_MODE=on or STAGING_MODE=on."
            )

    def start(self, request: PaymentRequest) -> Charge:
        fields = asdict(request) | {
            "payment_id": str(request.payment_id),
            "order_id": str(request.order_id),
            "expires_at": request.expires_at.timestamp(),
        }
        return _charge(_call("POST", "charges", fields))

    def fetch(self, reference: str) -> Charge:
        return _charge(_call("GET", _path(reference)))

    def expire(self, reference: str) -> Charge:
        return _charge(_call("POST", f"{_path(reference)}/expire"))

    def refund(self, reference: str, *, key: str) -> None:
        _call("POST", f"{_path(reference)}/refund")  # It refunds a charge once, so it needs no key.

    def refund_part(self, reference: str, *, amount: int, key: str) -> None:
        _call("POST", f"{_path(reference)}/refunds", {"amount": amount, "key": key}, conflict=RefundRefused)

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event | None:
        header = CaseInsensitiveMapping(headers).get(signature.HEADER, "")
        try:
            signature.check(body, header, secret=settings.DEMO_GATEWAY_SECRET)
            if body == signature.PING:
                return None
            event = json.loads(body)
            return Event(id=event["id"], charge=_charge(event["charge"]))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise BadWebhook(f"The demo gateway's webhook was refused: {error!r}") from error

    def charges(self, *, since: datetime) -> Iterator[Charge]:
        query = {"since": since.timestamp(), "after": 0}
        while page := _call("GET", f"charges?{urlencode(query)}")["charges"]:
            yield from map(_charge, page)
            query["after"] = page[-1]["number"]


def _path(reference: str) -> str:
    return f"charges/{quote(reference, safe='')}"


def _call(
    method: str, path: str, fields: dict[str, Any] | None = None, *, conflict: type[GatewayError] = GatewayError
) -> Any:
    url = f"{settings.DEMO_GATEWAY_URL}/api/{path}"
    headers = {"Authorization": f"Bearer {settings.DEMO_GATEWAY_SECRET}"}
    try:
        response = _connections.request(method, url, json=fields, headers=headers, timeout=TIMEOUT)
        if response.status == 200:
            return response.json()
    except (urllib3.exceptions.HTTPError, ValueError) as error:
        raise GatewayUnavailable(f"The demo gateway gave no usable answer: {error}") from error
    refusal = GatewayUnavailable if response.status >= 500 or response.status == 429 else GatewayError
    answer = f"The demo gateway answered {response.status}: {response.data[:200]!r}"
    raise conflict(answer) if response.status == 409 else refusal(answer)


def _charge(record: dict[str, Any]) -> Charge:
    return Charge(
        payment_id=UUID(record["payment_id"]),
        reference=record["reference"],
        state=ChargeState(record["state"]),
        amount=record["amount"],
        currency=record["currency"],
        refunded=record["refunded"],
        url=f"{settings.DEMO_GATEWAY_PUBLIC_URL}/pay/{record['reference']}",
    )
