"""The ways of saying no. The API turns a refusal into a problem document, and the storefront into a page."""

import math

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext, gettext_noop, ngettext
from psycopg.errors import DeadlockDetected, LockNotAvailable, QueryCanceled
from psycopg_pool import PoolTimeout
from redis import RedisError


class Refusal(Exception):
    code: str
    status = 409
    message: str
    retry_after: int | None = None

    def __init__(self, message: str = "") -> None:
        """A class's own message is translated here. One that is passed in must be translated already."""
        self.message = message or gettext(self.message)
        super().__init__(self.message)

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)} if self.retry_after else {}


class NotSignedIn(Refusal):
    code, status = "not_signed_in", 401
    message = gettext_noop("Sign in first.")


class NotFound(Refusal):
    code, status = "not_found", 404
    message = gettext_noop("There is nothing at this address.")


class Invalid(Refusal):
    code, status = "invalid", 422

    def __init__(self, errors: dict[str, str]) -> None:
        self.errors = errors
        super().__init__(" ".join(f"{field}: {problem.rstrip('.')}." for field, problem in errors.items()))


class RateLimited(Refusal):
    code, status = "rate_limited", 429

    def __init__(self, seconds: int) -> None:
        self.retry_after = seconds
        if seconds < 120:
            count, wait = seconds, ngettext("%(count)s second", "%(count)s seconds", seconds)
        else:
            count = math.ceil(seconds / 60)
            wait = ngettext("%(count)s minute", "%(count)s minutes", count)
        message = gettext("There have been too many tries. Try again in %(wait)s.")
        super().__init__(message % {"wait": wait % {"count": count}})


class ServerError(Refusal):
    code, status = "server_error", 500
    message = gettext_noop("Something went wrong on our side. Try again in a moment.")


class Busy(Refusal):
    code, status, retry_after = "busy", 503, 1
    message = gettext_noop("The shop is very busy. Try again in a moment.")


class Unavailable(Refusal):
    code, status, retry_after = "unavailable", 503, 2
    message = gettext_noop("The shop cannot answer just now. Try again in a moment.")


def as_refusal(error: BaseException | None) -> Refusal | None:
    """What to tell the shopper about an error, or None if it is a bug."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OperationalError | InterfaceError):
        ran_out_of_time = isinstance(error.__cause__, LockNotAvailable | QueryCanceled | DeadlockDetected | PoolTimeout)
        return Busy() if ran_out_of_time else Unavailable()
    return Unavailable() if isinstance(error, RedisError) else None
