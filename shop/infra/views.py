"""What middleware has in common."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

type View = Callable[[HttpRequest], HttpResponse]

API_DOCS = "/api/v1/docs"  # The one address of the API that is a page.


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") and request.path_info != API_DOCS
