"""Give each request its id, count it, and log it if it went badly."""

import logging
import time
from functools import cache

from django.http import HttpRequest, HttpResponse
from prometheus_client import Counter, Histogram

from shop.infra.request_id import accept, request_id
from shop.infra.views import View

from . import scraping

log = logging.getLogger("shop.requests")

SLOW = 1
PROBES = {"/livez", "/readyz", "/health/"}
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

REQUESTS = Counter("doorbuster_requests", "Requests that were answered.", ["view", "method", "status"])
SECONDS = Histogram("doorbuster_request_seconds", "Time that Django took to answer.", ["view"], buckets=BUCKETS)


def observe_requests(get_response: View) -> View:
    """The first middleware: it sees every answer, and Prometheus calls a node by an address that is no allowed host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info in PROBES:
            return get_response(request)
        if request.path_info == scraping.PATH:
            return _answer_scrape(request)
        offered = request.META.get("HTTP_X_REQUEST_ID")
        own = accept(offered, peer=request.META.get("REMOTE_ADDR", ""))
        before, began = request_id.set(own), time.perf_counter()
        try:
            response = get_response(request)
            _record(request, response.status_code, time.perf_counter() - began)
        finally:
            request_id.reset(before)
        if own != offered:  # Otherwise NGINX tells it. From here, it would be cached with the page.
            response["X-Request-ID"] = own
        return response

    return middleware


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    view, method = _view_of(request), request.method if request.method in METHODS else "other"
    requests, durations = _series(view, method, status)
    requests.inc()
    durations.observe(seconds)
    # NGINX's log has every request. In a sale most are refusals, which must stay cheap.
    level = logging.WARNING if status >= 500 or seconds >= SLOW else logging.DEBUG
    if log.isEnabledFor(level):
        fields = {"view": view, "method": method, "status": status, "seconds": round(seconds, 3)}
        log.log(level, "request", extra=fields)


def _view_of(request: HttpRequest) -> str:
    """Never the path, which a client chooses."""
    if not (match := request.resolver_match):
        return "static" if request.path_info.startswith("/static/") else "none"
    return "admin" if match.namespace == "admin" else match.view_name


@cache
def _series(view: str, method: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(view, method, status), SECONDS.labels(view)


def _answer_scrape(request: HttpRequest) -> HttpResponse:
    status, headers, body = scraping.scrape(
        authorization=request.headers.get("Authorization", ""),
        is_forwarded="X-Forwarded-For" in request.headers,
        with_readings=True,
    )
    return HttpResponse(body, status=status, headers=headers)
