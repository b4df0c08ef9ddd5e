"""Pages that are the same for everyone and never touch the session, so that NGINX may cache them."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt

from shop.infra.edge import shared_for_a_second
from shop.pages.links import written_pages


def shared_page(request: HttpRequest, template: str, context: dict[str, object], read_at: datetime) -> HttpResponse:
    # An old copy is better than a stampede, and a sale's page brings itself up to date.
    page = render_to_string(template, {**context, "written_pages": written_pages()}, request)
    return HttpResponse(page, headers=shared_for_a_second(read_at, while_refilling=30))


def posted_from_a_shared_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Such a page has no CSRF token. The browser says where the form came from."""

    @csrf_exempt
    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" and not _is_from_this_site(request):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return checked


def _is_from_this_site(request: HttpRequest) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    # An older browser, or a page without HTTPS. A client that sends neither header is not a browser.
    return request.headers.get("Origin") in {None, f"{request.scheme}://{request.get_host()}"}
