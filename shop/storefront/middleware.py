"""What pages need and JSON does not. A call to the API pays for one look at its path."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csp import ContentSecurityPolicyMiddleware
from django.utils import translation
from django.utils.cache import patch_vary_headers

from shop.infra.views import API_DOCS, View, is_api

from .languages import is_chosen_by_the_edge, language_of

IN_ENGLISH = ("/admin/", API_DOCS)


def language_and_policy(get_response: View) -> View:
    """Django's LocaleMiddleware would always add `Vary`, and NGINX would keep a copy of a page for every browser."""
    with_policy = ContentSecurityPolicyMiddleware(get_response)

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_api(request):
            return get_response(request)
        with translation.override("en" if request.path_info.startswith(IN_ENGLISH) else language_of(request)):
            response: HttpResponse = with_policy(request)  # type: ignore[assignment]
        if response.get("Content-Type", "").startswith("text/html") and not is_chosen_by_the_edge(request):
            patch_vary_headers(response, ["Accept-Language", "Cookie"])  # For a CDN, and the browser's own cache.
        return response

    return middleware
