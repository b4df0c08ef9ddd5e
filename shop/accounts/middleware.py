import time
from typing import Any
from urllib.parse import urlsplit

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode

from shop.infra.error_pages import BeforeView
from shop.infra.views import View

from .second_factor import ask_staff

PAGES = "/accounts/"
ACCOUNT_FORMS = (PAGES, "/admin/login/", "/admin/password_change/", "/admin/accounts/")
TAP_SECONDS = 10
UNDER_WAY = "under way"


class CheckUser(BeforeView):
    """Load the user before the view, which also ends a session whose password has changed."""

    def check(self, request: Any, view_name: str) -> HttpResponse | None:
        if view_name in settings.VIEWS_WITHOUT_USER_QUERY or not request.session.session_key:
            return None
        return ask_staff(request, request.user, view_name)


def keep_destination(get_response: View) -> View:
    """django-allauth drops `next` between some of its pages, such as after a code has run out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        target = response.get("Location", "")
        if request.path.startswith(PAGES) and target.startswith(PAGES) and "?" not in target:
            back = get_next_redirect_url(request)
            if back and urlsplit(back).path != target:
                response["Location"] = f"{target}?{urlencode({'next': back})}"
        return response

    return middleware


def answer_double_taps(get_response: View) -> View:
    """A browser keeps only the answer to its last tap, so that one gets the first's redirect and cookies.

    Otherwise it would get a second code, or find its code used and its session replaced.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_an_account_form(request):
            return get_response(request)
        # The body has the form's CSRF token, which differs each time that a page is shown.
        sent = request.get_full_path().encode() + request.body
        key = "tap:" + salted_hmac(__name__, sent, algorithm="sha256").hexdigest()
        taps, give_up_at = caches["state"], time.monotonic() + TAP_SECONDS
        while not taps.add(key, UNDER_WAY, TAP_SECONDS) and time.monotonic() < give_up_at:
            if isinstance(first := taps.get(key), HttpResponse):
                return first
            time.sleep(0.05)
        response = get_response(request)
        if response.status_code == 302:
            taps.set(key, response, TAP_SECONDS)
        else:
            taps.delete(key)
        return response

    return middleware


def _is_an_account_form(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and request.path.startswith(ACCOUNT_FORMS)
        and request.headers.get("Sec-Fetch-Site") == "same-origin"  # Or another site could hand out its own session.
        and request.content_type == "application/x-www-form-urlencoded"
        and b"csrfmiddlewaretoken=" in request.body
    )
