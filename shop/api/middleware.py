from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

from shop.infra.ratelimits.enforcing import enforce_limits
from shop.infra.refusals import NotFound, RateLimited

from .auth import session_of
from .problems import LARGEST_BODY, MEDIA_TYPE, MethodNotAllowed, TooLarge, handle, problem

type View = Callable[[HttpRequest], HttpResponse]


def api_problems(get_response: View) -> View:
    """Problem documents for the requests that never reach one of the API's views."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/v1/"):
            return get_response(request)
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > LARGEST_BODY:
            return problem(TooLarge())

        response = get_response(request)
        if response.status_code == 404 and response["Content-Type"] != MEDIA_TYPE:
            return problem(NotFound())
        if response.status_code == 405:
            allowed, response = response["Allow"], problem(MethodNotAllowed())
            response["Allow"] = allowed
        return response

    return middleware


class ApiRateLimits(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        try:
            if request.path_info.startswith("/api/"):
                enforce_limits(request, session_of(request))
        except (RateLimited, RedisError) as error:
            return handle(request, error)
        return None
