"""Every error as a problem document (RFC 9457) with a stable `code`."""

import logging
from http import HTTPStatus

from django.http import HttpRequest, JsonResponse
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from shop.infra.refusals import Invalid, NotSignedIn, Refusal, ServerError, as_refusal

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
LARGEST_BODY = 16 * 1024


class Problem(Schema):
    status: int
    code: str
    title: str
    detail: str
    errors: dict[str, str] = {}  # By field, when the code is `invalid`.


class CsrfFailed(Refusal):
    code, status = "csrf_failed", 403
    message = "With a session cookie, send the csrftoken cookie's value in the X-CSRFToken header."


class MethodNotAllowed(Refusal):
    code, status = "method_not_allowed", 405
    message = "This address does not take that method. See the Allow header."


class TooLarge(Refusal):
    code, status = "too_large", 413
    message = f"body: at most {LARGEST_BODY} bytes."


def problem(refusal: Refusal) -> JsonResponse:
    body: dict[str, object] = {
        "status": refusal.status,
        "code": refusal.code,
        "title": HTTPStatus(refusal.status).phrase,
        "detail": refusal.message,
    }
    if isinstance(refusal, Invalid):
        body["errors"] = refusal.errors
    return JsonResponse(body, status=refusal.status, content_type=MEDIA_TYPE, headers=refusal.headers)


def handle(request: HttpRequest, error: Exception) -> JsonResponse:
    match error:
        case Refusal():
            return problem(error)
        case AuthenticationError():
            return problem(NotSignedIn())
        case ValidationError():
            return problem(Invalid({_field(each["loc"]): each["msg"] for each in error.errors}))
        case HttpError():  # The only other that django-ninja raises here.
            return problem(Invalid({"body": "Must be JSON."}))
    if refusal := as_refusal(error):
        log.warning("outage error=%r", error)
        return problem(refusal)
    log.error("bug path=%r", request.path, exc_info=error)
    return problem(ServerError())


def _field(location: tuple[str | int, ...]) -> str:
    """("body", "body", "lines", 0, "sku") becomes "lines.0.sku"."""
    return ".".join(map(str, location[2:] or location[1:]))
