"""Refuse text that no database can hold, before a view that does not expect it fails on it."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

from shop.infra.views import View


def refuse_bad_text(get_response: View) -> View:
    """For Django's admin and allauth's API. The shop's own forms and API name the field instead."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "%00" in request.META.get("QUERY_STRING", "") and not request.path_info.startswith("/api/v1/"):
            return HttpResponseBadRequest("The query has a NUL character.\n", content_type="text/plain")
        if request.path_info.startswith("/api/auth/") and (flaw := _flaw_in(request.body)):
            return HttpResponseBadRequest(f"The body has {flaw}.\n", content_type="text/plain")
        return get_response(request)

    return middleware


def _flaw_in(body: bytes) -> str:
    try:
        json.dumps(json.loads(body), ensure_ascii=False).encode()
    except (json.JSONDecodeError, UnicodeDecodeError):
        pass  # allauth answers these itself.
    except UnicodeEncodeError:
        return "an unpaired surrogate"
    except ValueError:
        return "a number with too many digits"
    except RecursionError:
        return "too many levels of nesting"
    return ""
