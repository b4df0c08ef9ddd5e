"""What middleware has in common."""

import hmac
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

type View = Callable[[HttpRequest], HttpResponse]

API_DOCS = "/api/v1/docs"  # The one address of the API that is a page.


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") and request.path_info != API_DOCS


def is_monitor(authorization: str) -> bool:
    scheme, _, token = authorization.partition(" ")
    wanted = settings.MONITOR_TOKEN
    return bool(wanted) and scheme.lower() == "bearer" and hmac.compare_digest(token.encode(), wanted.encode())
