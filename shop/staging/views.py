"""What `./dev load --fleet` calls, so that its machine needs no way in to the fleet's servers."""

import hmac
import io
import tempfile
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from shop.payments.gateways import GatewayError, get_gateway

from . import clearing, sales
from .gateway import webhook_failure
from .real_money import RealShop, refuse_real_money

CLEAR_FOR_SECONDS = 15  # Well within the time that NGINX gives a request.


class NoWebhooks(Exception):
    """Buyers would pay and still lose their holds, and the load test would pass without ever trying a webhook."""

    def __str__(self) -> str:
        return (
            f"The gateway's webhooks do not reach {self.args[0]}. Give the gateway a way there, SSL_CERT_FILE for a "
            "private authority, or another DEMO_GATEWAY_WEBHOOK_URL."
        )


def _call(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    @csrf_exempt
    @require_POST
    @wraps(view)
    def answer(request: HttpRequest, **names: str) -> HttpResponse:
        offered = request.headers.get("Authorization", "")
        if not hmac.compare_digest(offered.encode(), f"Bearer {settings.STAGING_KEY}".encode()):
            return _refusal(403, "STAGING_KEY is not the fleet's.")
        try:
            refuse_real_money(connection)  # Again, since a real shop may have begun to share the database.
            return JsonResponse(view(request, **names))
        except ValidationError as error:
            return _refusal(422, " ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()))
        except (RealShop, IntegrityError) as error:
            return _refusal(409, str(error))
        except NoWebhooks as error:
            return _refusal(424, str(error))
        except GatewayError as error:
            return _refusal(424, f"{error} Is its process running, at the fleet's DEMO_GATEWAY_URL?")

    return answer


def _refusal(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


@_call
def check(request: HttpRequest) -> dict[str, Any]:
    """That the fleet can take a load test."""
    list(get_gateway().charges(since=timezone.now()))
    if failure := webhook_failure():
        raise NoWebhooks(failure)
    return {"staging": True}


@_call
def make_buyers(request: HttpRequest, slug: str) -> dict[str, Any]:
    return {"buyers": sales.make_buyers(slug, sales.Buyers.model_validate_json(request.body).count)}


@_call
def make_sale(request: HttpRequest, slug: str) -> dict[str, Any]:
    return {"skus": sales.make_sale(slug, sales.Terms.model_validate_json(request.body))}


@_call
def audit(request: HttpRequest, slug: str) -> dict[str, Any]:
    """The body has the id of every order that buyers were given."""
    report = io.StringIO()
    with tempfile.NamedTemporaryFile() as told:
        told.write(request.body)
        told.flush()
        try:
            call_command("audit", sale=slug, told=told.name, stdout=report)
        except CommandError as error:
            return {"clean": False, "report": f"{report.getvalue()}{error}\n"}
    return {"clean": True, "report": report.getvalue()}


@_call
def clear(request: HttpRequest, run: str = sales.RUN) -> dict[str, Any]:
    """One run's sales and buyers, or those of all. The caller asks again until it is done."""
    deadline = time.monotonic() + CLEAR_FOR_SECONDS
    return {"done": all(time.monotonic() < deadline for _ in clearing.clear(run))}
