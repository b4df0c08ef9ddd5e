"""Where the payment gateway calls us."""

import logging

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from shop.infra.problems import problem
from shop.infra.refusals import NotFound, Refusal
from shop.payments.gateways import BadWebhook, get_gateway
from shop.payments.settling import WrongCharge, receive

log = logging.getLogger(__name__)


class WebhookRefused(Refusal):
    code, status = "webhook_refused", 400
    message = "The signature, the amount or the currency is wrong."


@csrf_exempt
@require_POST
def webhook(request: HttpRequest, name: str) -> HttpResponse:
    """The event is applied before we answer, so a stopped worker costs no buyer their unit."""
    gateway = get_gateway()
    if name != gateway.name:
        return problem(NotFound())
    try:
        if news := gateway.read_webhook(request.body, request.headers):
            receive(news)
    except (BadWebhook, WrongCharge) as error:
        log.warning("webhook_refused", extra={"error": error})
        return problem(WebhookRefused())
    return HttpResponse()
