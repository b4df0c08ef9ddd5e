"""The two ways to be signed in. The middleware has chosen the session, checked CSRF and loaded the user."""

from django.conf import settings
from django.http import HttpRequest
from ninja.security import APIKeyCookie, APIKeyHeader

from shop.accounts.identity import Identity
from shop.accounts.models import User
from shop.infra.refusals import NotSignedIn


class SignedIn(HttpRequest):
    user: User
    auth: Identity


def identify(request: HttpRequest) -> Identity:
    is_spared = request.resolver_match and request.resolver_match.view_name in settings.VIEWS_WITHOUT_USER_QUERY
    if not (is_spared or request.user.is_authenticated):
        raise NotSignedIn
    return Identity.from_session(request.session)


class SessionToken(APIKeyHeader):
    param_name, meta_key = "X-Session-Token", "HTTP_X_SESSION_TOKEN"

    def authenticate(self, request: HttpRequest, key: str | None) -> Identity:
        """For a cookie too: django-ninja's own CSRF check would give a stranger 403 and not 401."""
        return identify(request)


class SessionCookie(APIKeyCookie):
    param_name = settings.SESSION_COOKIE_NAME

    def authenticate(self, request: HttpRequest, key: str | None) -> Identity:
        return identify(request)
