"""What pages need and JSON does not. A call to the API pays for one look at its path."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.middleware.csp import ContentSecurityPolicyMiddleware
from django.utils import translation

from .languages import language_of

type View = Callable[[HttpRequest], HttpResponse]

IN_ENGLISH = ("/admin/", "/api/")
API_DOCS = "/api/v1/docs"


def language_and_policy(get_response: View) -> View:
    """Django's LocaleMiddleware would add `Vary`, and NGINX would keep a copy of a page for every browser."""
    with_policy = ContentSecurityPolicyMiddleware(get_response)

    def middleware(request: HttpRequest) -> HttpResponse:
        path = request.path_info
        if path.startswith("/api/") and path != API_DOCS:
            return get_response(request)
        with translation.override("en" if path.startswith(IN_ENGLISH) else language_of(request)):
            return with_policy(request)  # type: ignore[return-value]

    return middleware
