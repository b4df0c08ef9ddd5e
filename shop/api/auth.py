"""The two ways to be signed in. Neither loads the user: see `Identity`."""

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from ninja.security import APIKeyCookie, APIKeyHeader
from ninja.utils import check_csrf

from shop.accounts.identity import Identity
from shop.infra.sessions import SessionStore

from .problems import CsrfFailed


class SignedIn(HttpRequest):
    auth: Identity


def session_of(request: HttpRequest) -> SessionBase:
    """The token's session, or else the cookie's. Kept, so that the rate limit and the view share one read of it."""
    if "api.session" not in request.META:
        token = request.headers.get(SessionToken.param_name)
        request.META["api.session"] = SessionStore(token) if token else request.session
    session: SessionBase = request.META["api.session"]
    return session


class SessionToken(APIKeyHeader):
    param_name = "X-Session-Token"

    def authenticate(self, request: HttpRequest, key: str | None) -> Identity | None:
        return Identity.from_session(session_of(request)) if key else None


class SessionCookie(APIKeyCookie):
    param_name = settings.SESSION_COOKIE_NAME

    def _get_key(self, request: HttpRequest) -> str | None:
        return request.COOKIES.get(self.param_name)

    def authenticate(self, request: HttpRequest, key: str | None) -> Identity:
        identity = Identity.from_session(request.session)  # First, so that a stranger gets 401 and not 403.
        if check_csrf(request):
            raise CsrfFailed
        return identity
