"""What holds for every route under /api/, whether it is django-ninja's, django-allauth's or a plain view."""

from contextlib import suppress

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.base import UpdateError
from django.http import HttpRequest, HttpResponse
from ninja.utils import check_csrf

from shop.infra.error_pages import BeforeView
from shop.infra.problems import problem
from shop.infra.refusals import NotSignedIn
from shop.infra.sessions import SessionStore
from shop.infra.views import View, is_api

from .auth import SessionToken
from .problems import LARGEST_BODY, MethodNotAllowed, TooLarge

OURS = "/api/v1/"  # The rest is django-allauth's, which takes no cookie and has its own errors.


def api_conventions(get_response: View) -> View:
    """A token's session takes the cookie's place, so that `request.user` is its user."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_api(request):
            return get_response(request)
        is_ours, length = request.path_info.startswith(OURS), request.META.get("CONTENT_LENGTH") or ""
        if is_ours and length.isdecimal() and int(length) > LARGEST_BODY:
            return problem(TooLarge())

        cookie_session, token = request.session, request.META.get(SessionToken.meta_key)
        if token or not is_ours:
            request.session = SessionStore(token)
            request.csrf_processing_done = True  # type: ignore[attr-defined]  # No other site can add a header.
        response = get_response(request)
        if token and request.session.modified and request.session.session_key:
            with suppress(UpdateError):
                request.session.save()
        request.session = cookie_session  # Or the token would be sent back as a cookie.

        if is_ours and response.status_code == 405:
            allowed, response = response["Allow"], problem(MethodNotAllowed())
            response["Allow"] = allowed
        return response

    return middleware


class CookieNeedsCsrfToken(BeforeView):
    """django-ninja exempts all of its views from Django's check, also those with `auth=None`."""

    def check(self, request: HttpRequest, view_name: str) -> HttpResponse | None:
        by_cookie = request.method != "GET" and is_api(request) and not request.META.get(SessionToken.meta_key)
        return check_csrf(request) if by_cookie and SESSION_KEY in request.session else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Another request has ended the session meanwhile."""
        return problem(NotSignedIn()) if isinstance(error, UpdateError) and is_api(request) else None
