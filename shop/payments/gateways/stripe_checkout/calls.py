"""Requests to Stripe, retried within a deadline.

The SDK's own retries are off: they have no overall deadline, and they give up at once on a rate limit.
"""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import requests
import stripe
import urllib3
from django.conf import settings

from ..errors import GatewayError, GatewayUnavailable

DEADLINE = 32  # Two answers of 15 s fit, and NGINX waits for 35.
CONNECT_TIMEOUT = 3
PAUSES = (0.5, 1, 2)
SPARE_KEYS = 5
PASSING = (stripe.APIConnectionError, stripe.RateLimitError, stripe.APIError)  # The last is a 409 or a 5xx.

stripe.enable_telemetry = False

_connections = requests.Session()
_connections.mount("https://", requests.adapters.HTTPAdapter(pool_maxsize=128))


class Calls:
    """The requests of one gateway call, which share its deadline."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + DEADLINE

    def send[T](self, request: Callable[[stripe.StripeClient], T]) -> T:
        for longest_pause in PAUSES:
            try:
                return request(self._client())
            except stripe.StripeError as error:
                pause = longest_pause * random.uniform(0.5, 1)  # Or a refused crowd would come back together.
                is_final = _header(error, "Stripe-Should-Retry") == "false" or is_replay(error)
                if is_final or not is_passing(error) or pause >= self._left():
                    raise
                time.sleep(pause)
        return request(self._client())

    def send_once[T](self, key: str, request: Callable[[stripe.StripeClient, stripe.RequestOptions], T]) -> T:
        """Stripe answers a key the same way for a day, even with an error. Only then is the next key used."""

        def send_with(number: int) -> T:
            return self.send(lambda client: request(client, {"idempotency_key": f"{key}-{number}"}))

        for number in range(SPARE_KEYS):
            try:
                return send_with(number)
            except stripe.StripeError as error:
                if not is_replay(error):
                    raise
        return send_with(SPARE_KEYS)

    def _client(self) -> stripe.StripeClient:
        if (left := self._left()) <= 0:
            raise GatewayUnavailable(f"Stripe did not finish within {DEADLINE} s.")
        timeout = urllib3.Timeout(total=left, connect=CONNECT_TIMEOUT)
        return stripe.StripeClient(
            settings.STRIPE_SECRET_KEY,
            base_addresses={"api": settings.STRIPE_API_URL},
            max_network_retries=0,
            http_client=stripe.RequestsClient(session=_connections, timeout=timeout),  # type: ignore[arg-type]
        )

    def _left(self) -> float:
        return self._deadline - time.monotonic()


@contextmanager
def calling_stripe() -> Iterator[Calls]:
    try:
        yield Calls()
    except stripe.StripeError as error:
        if is_passing(error):
            raise GatewayUnavailable(f"Stripe is unavailable: {error!r}") from error
        raise GatewayError(f"Stripe refused: {error!r}") from error


def is_replay(answer: stripe.StripeObject | stripe.StripeError) -> bool:
    """Whether this is the stored answer to an earlier request, which may be out of date."""
    return _header(answer, "Idempotent-Replayed") == "true"


def is_passing(error: stripe.StripeError) -> bool:
    return isinstance(error, PASSING) or _header(error, "Stripe-Should-Retry") == "true"


def _header(answer: stripe.StripeObject | stripe.StripeError, name: str) -> str | None:
    response = answer if isinstance(answer, stripe.StripeError) else answer.last_response
    return response.headers.get(name) if response and response.headers else None
