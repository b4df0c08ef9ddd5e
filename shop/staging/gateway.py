"""The demo gateway is private to the fleet, so the shop shows its page and passes on what the buyer chooses."""

from typing import Any

import urllib3
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from shop.infra.lanes import step_aside
from shop.infra.refusals import Unavailable
from shop.payments.gateways.demo import TIMEOUT

PASSED_ON = ("Content-Type", "Location", "Cache-Control", "Referrer-Policy")
POLICY = "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"

_connections = urllib3.PoolManager(maxsize=32, retries=False, timeout=TIMEOUT)


@csrf_exempt  # As at any gateway, the page's address is all that it takes.
@require_http_methods(["GET", "POST"])
def payment_page(request: HttpRequest, reference: str) -> HttpResponse:
    step_aside()
    answer = _call(str(request.method), f"pay/{reference}", body=request.body)
    headers = {name: answer.headers[name] for name in PASSED_ON if name in answer.headers}
    return HttpResponse(answer.data, status=answer.status, headers={**headers, "Content-Security-Policy": POLICY})


def forget_charges(payment_ids: list[str]) -> None:
    if payment_ids:
        _control("forget", payment_ids=payment_ids)


def webhook_failure() -> str | None:
    """Why the gateway's webhooks do not reach the shop, if they do not."""
    step_aside()
    failure: str | None = _control("ping")["failure"]
    return failure


def _control(action: str, **fields: Any) -> Any:
    secret = {"Authorization": f"Bearer {settings.DEMO_GATEWAY_SECRET}"}
    answer = _call("POST", f"control/{action}", json=fields, headers=secret)
    if answer.status != 200:
        raise Unavailable
    return answer.json()


def _call(method: str, path: str, **options: Any) -> urllib3.BaseHTTPResponse:
    try:
        return _connections.request(method, f"{settings.DEMO_GATEWAY_URL}/{path}", redirect=False, **options)
    except urllib3.exceptions.HTTPError as error:
        raise Unavailable from error
