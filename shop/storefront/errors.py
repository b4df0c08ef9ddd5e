"""Refusals and errors as pages. They need neither PostgreSQL nor Redis, which may be what failed."""

import logging
import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

from shop.infra.ratelimits.enforcing import enforce_limits
from shop.infra.refusals import NotFound, RateLimited, Refusal, ServerError, as_refusal

log = logging.getLogger(__name__)


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _page_for(error)


class PageRateLimits(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        try:
            if not request.path_info.startswith("/api/"):
                enforce_limits(request, request.session)
        except (RateLimited, RedisError) as error:
            return _page_for(error)
        return None


def render_with_refusal(
    request: HttpRequest, template: str, context: dict[str, object], refusal: Refusal | None
) -> HttpResponse:
    """A form's own page, so that what the shopper typed is kept."""
    page = render_to_string(template, {**context, "refusal": refusal}, request)
    return HttpResponse(page, status=refusal.status, headers=refusal.headers) if refusal else HttpResponse(page)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(NotFound())


def server_error(request: HttpRequest) -> HttpResponse:
    """An outage that strikes in a middleware, such as when the session is saved, ends up here."""
    return _page(as_refusal(sys.exception()) or ServerError())


def _page_for(error: Exception) -> HttpResponse | None:
    refusal = as_refusal(error)
    if refusal and refusal is not error:
        log.warning("outage error=%r", error)
    return _page(refusal) if refusal else None


def _page(refusal: Refusal) -> HttpResponse:
    context = {"title": HTTPStatus(refusal.status).phrase, "refusal": refusal}
    page = render_to_string("storefront/refusal.html", context)
    return HttpResponse(page, status=refusal.status, headers=refusal.headers)
