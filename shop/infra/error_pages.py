"""Refusals and errors as pages, or under /api/ as problem documents.

They need neither PostgreSQL nor Redis, which may be what failed.
"""

import logging
import random
import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext, gettext_lazy, gettext_noop
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from .problems import CsrfFailed, problem
from .refusals import Busy, NotFound, Refusal, ServerError, Unavailable, as_refusal
from .views import is_api

log = logging.getLogger(__name__)

TEMPLATES = [
    "storefront/refusal.html",  # shop-only
    "refusal.html",
]
UNAVAILABLE_TEMPLATES = [
    "storefront/unavailable.html",  # shop-only
    "refusal.html",
]
# What became of a request that got no answer.
OUTCOMES = {
    "page": gettext_lazy("The shop is very busy. Try again in a moment."),
    "not-done": gettext_lazy("The shop is very busy, so what you sent was not carried out."),
    "unknown": gettext_lazy("The shop did not answer, so what you sent may or may not have been carried out."),
}
MAYBE_DONE = gettext_lazy("What you sent may or may not have been carried out.")
TITLES = {
    403: gettext_lazy("That did not go through"),
    404: gettext_lazy("We cannot find that page"),
    429: gettext_lazy("Not so fast"),
    500: gettext_lazy("Something went wrong"),
    503: gettext_lazy("Back in a moment"),
}


class BadRequest(Refusal):
    code, status = "bad_request", 400
    message = gettext_noop("We could not read that request. Go back and try again.")


class Forbidden(Refusal):
    code, status = "forbidden", 403
    message = gettext_noop("Your account may not do that. Sign in with another, or ask the shop.")


class StaleForm(Refusal):
    code, status = "csrf_failed", 403
    message = gettext_noop(
        "The form was too old, or your browser blocks this shop's cookies. Go back, reload the page and send it again."
    )


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return response_for(request, error)


class BeforeView(MiddlewareMixin):
    """A middleware that may refuse. Django shows no `process_exception` what a `process_view` raises."""

    def check(self, request: HttpRequest, view_name: str) -> HttpResponse | None:
        raise NotImplementedError

    def process_view(self, request: Any, *view: object) -> HttpResponse | None:
        try:
            return self.check(request, request.resolver_match.view_name)
        except Exception as error:
            if response := response_for(request, error):
                return response
            raise


def render_with_refusal(
    request: HttpRequest, template: str | list[str], context: dict[str, object], refusal: Refusal | None
) -> HttpResponse:
    """A form's own page, so that what the shopper typed is kept."""
    page = render_to_string(template, {**context, "refusal": refusal}, request)
    return HttpResponse(page, status=refusal.status, headers=refusal.headers) if refusal else HttpResponse(page)


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if is_api(request):
        return problem(refusal)
    if type(refusal) in {Busy, Unavailable}:
        # The page that tries again by itself. What was sent may have been carried out before the trouble began.
        if request.method in {"GET", "HEAD"}:
            page = _unavailable_page("page", refusal.message)
        else:
            page = _unavailable_page("unknown", f"{refusal.message} {MAYBE_DONE}")
        return HttpResponse(page, status=503, headers={**refusal.headers, "Cache-Control": "no-store"})
    title = TITLES.get(refusal.status, TITLES[403])
    return render_with_refusal(request, TEMPLATES, {"title": title}, refusal)


@require_safe
@cache_control(public=True, max_age=60, stale_while_revalidate=86400)
def unavailable(request: HttpRequest, outcome: str) -> HttpResponse:
    """NGINX keeps this, and sends it as a 503 in place of a request that it could not pass on."""
    if outcome not in OUTCOMES:
        raise Http404
    return HttpResponse(_unavailable_page(outcome))


def shed(request: HttpRequest) -> HttpResponse:
    """The same for a request that reached a node, and was not begun."""
    if is_api(request):
        response = problem(Busy())
    else:
        page = _unavailable_page("page" if request.method in {"GET", "HEAD"} else "not-done")
        response = HttpResponse(page, status=503, headers={"Cache-Control": "no-store"})
    response["Retry-After"] = random.randint(1, 4)
    return response


def _unavailable_page(outcome: str, message: str = "") -> str:
    refusal = Busy(message or str(OUTCOMES[outcome]))
    context = {"title": TITLES[503], "outcome": outcome, "outcomes": OUTCOMES, "refusal": refusal}
    return render_to_string(UNAVAILABLE_TEMPLATES, context)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    try:
        len(request.GET)
    except TooManyFieldsSent:  # This page reads the query too.
        request.GET = QueryDict()
    return refusal_page(request, BadRequest(_limit_passed(exception)))


def _limit_passed(error: Exception) -> str:
    match error:
        case TooManyFieldsSent():
            text, most = gettext("That request has more than %(most)s fields."), settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        case TooManyFilesSent():
            text, most = gettext("That request has more than %(most)s files."), settings.DATA_UPLOAD_MAX_NUMBER_FILES
        case RequestDataTooBig():
            text, most = gettext("That request has more than %(most)s bytes."), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        case _:
            return ""
    return text % {"most": most}


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, Forbidden())


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_page(request, CsrfFailed() if is_api(request) else StaleForm())


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, NotFound())


def server_error(request: HttpRequest) -> HttpResponse:
    """An outage that strikes in a middleware, such as when the session is saved, ends up here."""
    return refusal_page(request, as_refusal(sys.exception()) or ServerError())


def response_for(request: HttpRequest, error: Exception) -> HttpResponse | None:
    refusal = as_refusal(error)
    if refusal and refusal is not error:
        log.warning("outage", extra={"error": error})
    return refusal_page(request, refusal) if refusal else None
