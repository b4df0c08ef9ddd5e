"""The email that a request names."""

import json
import unicodedata

from django.http import HttpRequest
from django.utils.crypto import salted_hmac


def email_digest(request: HttpRequest, field: str) -> str:
    """A `json:` field is in a JSON body, and any other in a form."""
    email = _from_json(request, field.removeprefix("json:")) if field.startswith("json:") else request.POST.get(field)
    return digest_of(str(email or ""))


def digest_of(email: str) -> str:
    """The same for every spelling that would find one account."""
    plain = unicodedata.normalize("NFKC", email).casefold().strip()
    return salted_hmac(__name__, plain.encode(errors="replace"), algorithm="sha256").hexdigest()[:32]


def _from_json(request: HttpRequest, field: str) -> object:
    # Whatever the Content-Type says: django-allauth does not look at it either.
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        return None
    return body.get(field) if isinstance(body, dict) else None
