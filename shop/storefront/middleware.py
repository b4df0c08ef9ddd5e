"""What pages need and JSON does not. A call to the API pays for one look at its path."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csp import ContentSecurityPolicyMiddleware
from django.utils import translation

from shop.infra.views import API_DOCS, View, is_api

from .languages import language_of

IN_ENGLISH = ("/admin/", API_DOCS)


def language_and_policy(get_response: View) -> View:
    """Django's LocaleMiddleware would add `Vary`, and NGINX would keep a copy of a page for every browser."""
    with_policy = ContentSecurityPolicyMiddleware(get_response)

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_api(request):
            return get_response(request)
        with translation.override("en" if request.path_info.startswith(IN_ENGLISH) else language_of(request)):
            return with_policy(request)  # type: ignore[return-value]

    return middleware
