"""Whatever an endpoint raises becomes a problem document."""

import logging
from http import HTTPStatus

from django.core.exceptions import BadRequest, PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, RawPostDataException
from django.http.multipartparser import MultiPartParserError
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from shop.infra.error_pages import bad_request
from shop.infra.problems import problem
from shop.infra.refusals import Invalid, NotFound, NotSignedIn, Refusal, ServerError, as_refusal

log = logging.getLogger(__name__)

LARGEST_BODY = 16 * 1024


class Problem(Schema):
    status: int
    code: str
    title: str
    detail: str
    errors: dict[str, str] = {}  # By field, when the code is `invalid`.


class MethodNotAllowed(Refusal):
    code, status = "method_not_allowed", 405
    message = "This address does not take that method. See the Allow header."


class TooLarge(Refusal):
    code, status = "too_large", 413
    message = f"body: at most {LARGEST_BODY} bytes."


def handle(request: HttpRequest, error: Exception) -> HttpResponse:
    match error:
        case Refusal():
            return problem(error.with_traceback(None))  # Or every frame of the request waits for the collector.
        case AuthenticationError():
            return problem(NotSignedIn())
        case ValidationError():
            return problem(Invalid({_field(each["loc"]): each["msg"] for each in error.errors}))
        case HttpError(status_code=400) if error.__cause__:  # django-ninja could not parse the body.
            return problem(Invalid({"body": "Must be JSON."}))
        case RawPostDataException():  # The CSRF check has read it as a multipart form.
            return problem(Invalid({"body": "Must be JSON."}))
        case BadRequest() | SuspiciousOperation() | MultiPartParserError():
            return bad_request(request, error)
        # The rest are the ways in which an endpoint of your own is likely to say no.
        case HttpError():
            return problem(_with_status(HTTPStatus(error.status_code), str(error)))
        case PermissionDenied():
            return problem(_with_status(HTTPStatus.FORBIDDEN, "Your account may not do that."))
        case Http404():
            return problem(NotFound())
    if refusal := as_refusal(error):
        log.warning("outage", extra={"error": error})
        return problem(refusal)
    log.error("bug", extra={"path": request.path}, exc_info=error)
    return problem(ServerError())


def _with_status(status: HTTPStatus, message: str) -> Refusal:
    refusal = Refusal(message or status.phrase)
    refusal.status, refusal.code = status.value, status.name.lower()
    return refusal


def _field(location: tuple[str | int, ...]) -> str:
    """("body", "body", "lines", 0, "sku") becomes "lines.0.sku"."""
    return ".".join(map(str, location[2:] or location[1:]))
