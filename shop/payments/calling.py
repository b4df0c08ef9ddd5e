"""Call the gateway while a shopper waits."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.utils.translation import gettext_noop

from shop.infra.lanes import step_aside
from shop.infra.quarantine import is_quarantined
from shop.infra.refusals import Refusal, Unavailable

from .gateways import AmountRefused, Gateway, GatewayError, GatewayUnavailable, get_gateway

log = logging.getLogger(__name__)


class CannotPayNow(Unavailable):
    message = gettext_noop("The payment provider is not answering. Your order is still held: try again in a moment.")


class PaymentsPaused(CannotPayNow):
    message = gettext_noop("The shop is not taking payments just now. Try again later.")


class TotalRefused(Refusal):
    code = "total_refused"
    message = gettext_noop("The payment provider cannot charge this total: it may be too small. Contact the shop.")


@contextmanager
def gateway_for_a_request() -> Iterator[Gateway]:
    """A view that calls this belongs in the `gateway` lane: see deploy/nginx/lanes.conf."""
    if is_quarantined():
        raise PaymentsPaused
    connection.close()  # Back to the pool while we wait.
    step_aside()
    try:
        yield get_gateway()
    except GatewayError as error:
        level = logging.WARNING if isinstance(error, GatewayUnavailable) else logging.ERROR
        log.log(level, "gateway_failed", extra={"error": error})
        raise (TotalRefused if isinstance(error, AmountRefused) else CannotPayNow) from error
