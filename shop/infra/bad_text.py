"""Refuse text that no database can hold, before a view that does not expect it fails on it."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

from shop.infra.views import View


def refuse_bad_text(get_response: View) -> View:
    """For Django's admin and allauth's API. The shop's own forms and API name the field instead."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "%00" in request.META.get("QUERY_STRING", "") and not request.path_info.startswith("/api/v1/"):
            return HttpResponseBadRequest("The query has a NUL character.\n", content_type="text/plain")
        if request.path_info.startswith("/api/auth/") and _has_half_a_character(request.body):
            return HttpResponseBadRequest("The body has an unpaired surrogate.\n", content_type="text/plain")
        return get_response(request)

    return middleware


def _has_half_a_character(body: bytes) -> bool:
    try:
        json.dumps(json.loads(body), ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        return isinstance(error, UnicodeEncodeError)
    return False
