"""Keep a slow gateway from taking every thread of a web worker."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext_noop

from shop.infra.quarantine import is_quarantined
from shop.infra.refusals import Unavailable

from .gateways import Gateway, GatewayError, GatewayUnavailable, get_gateway

log = logging.getLogger(__name__)

SLOW_SECONDS = 0.5

_calls: dict[int, float] = {}  # When each thread's call began.
_changed = threading.Condition()


class CannotPayNow(Unavailable):
    message = gettext_noop("The payment provider is not answering. Your order is still held: try again in a moment.")


class PaymentsPaused(CannotPayNow):
    message = gettext_noop("The shop is not taking payments just now. Try again later.")


@contextmanager
def gateway_for_a_request() -> Iterator[Gateway]:
    """Calls never get a worker's last thread. One more caller waits its turn, but only while calls are quick."""
    if is_quarantined():
        raise PaymentsPaused
    connection.close()  # Back to the pool while we wait.
    with _changed:
        while len(_calls) >= max(1, settings.WEB_THREADS - 1):
            patience = min(_calls.values()) + SLOW_SECONDS - time.monotonic()
            if patience <= 0:
                raise CannotPayNow
            _changed.wait(patience)
        _calls[threading.get_ident()] = time.monotonic()
    try:
        yield get_gateway()
    except GatewayError as error:
        level = logging.WARNING if isinstance(error, GatewayUnavailable) else logging.ERROR
        log.log(level, "gateway_failed", extra={"error": error})
        raise CannotPayNow from error
    finally:
        with _changed:
            del _calls[threading.get_ident()]
            _changed.notify_all()
