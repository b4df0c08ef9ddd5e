"""What stands between a request and one of the API's views."""

from functools import lru_cache, partial

from asgiref.sync import async_to_sync, iscoroutinefunction
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import ResolverMatch, resolve
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

from shop.infra.ratelimits.enforcing import enforce_limits
from shop.infra.refusals import NotFound, RateLimited
from shop.infra.views import API_DOCS, View

from .auth import session_of
from .problems import LARGEST_BODY, MethodNotAllowed, TooLarge, handle, problem


def answer_api(get_response: View) -> View:
    """Call the view from here. The middleware further on is for pages, and would cost a refusal a fifth of its time."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/v1/") or request.path_info == API_DOCS:
            return get_response(request)
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > LARGEST_BODY:
            return problem(TooLarge())
        try:
            request.resolver_match, view = _route(request.path_info)
            response = _over_a_limit(request) or view(request)
        except Http404:
            return problem(NotFound())
        if response.status_code == 405:
            allowed, response = response["Allow"], problem(MethodNotAllowed())
            response["Allow"] = allowed
        return response

    return middleware


class AccountApiRateLimits(MiddlewareMixin):
    """For django-allauth's API, which needs the middleware that pages do."""

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        return _over_a_limit(request) if request.path_info.startswith("/api/") else None


@lru_cache(maxsize=256)  # In a sale, nearly every call has the same path.
def _route(path: str) -> tuple[ResolverMatch, View]:
    match = resolve(path)
    view = async_to_sync(match.func) if iscoroutinefunction(match.func) else match.func
    return match, partial(view, **match.kwargs)


def _over_a_limit(request: HttpRequest) -> HttpResponse | None:
    try:
        enforce_limits(request, session_of(request))
    except (RateLimited, RedisError) as error:
        return handle(request, error)
    return None
