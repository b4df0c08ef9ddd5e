"""A refusal as a problem document (RFC 9457) with a stable `code`."""

import json
from http import HTTPStatus

from django.http import HttpResponse

from .refusals import Invalid, Refusal

MEDIA_TYPE = "application/problem+json"


class CsrfFailed(Refusal):
    code, status = "csrf_failed", 403
    message = "With a session cookie, send the csrftoken cookie's value in the X-CSRFToken header."


def problem(refusal: Refusal) -> HttpResponse:
    body: dict[str, object] = {
        "status": refusal.status,
        "code": refusal.code,
        "title": HTTPStatus(refusal.status).phrase,
        "detail": refusal.message,
    }
    if isinstance(refusal, Invalid):
        body["errors"] = refusal.errors
    return HttpResponse(json.dumps(body), status=refusal.status, content_type=MEDIA_TYPE, headers=refusal.headers)
