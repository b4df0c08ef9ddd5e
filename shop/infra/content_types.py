"""Django trusts a request's Content-Type before any middleware sees it, and decodes even the query by its charset."""

import codecs
from typing import Any

from django.core.exceptions import BadRequest, TooManyFieldsSent
from django.core.handlers.wsgi import WSGIRequest

# Python also takes names such as `hex` and `unicode_escape`, which fail, or make text that nothing can store.
CHARSETS = ("utf-8", "ascii", "iso8859-", "cp125")


def read_request(environ: dict[str, Any]) -> WSGIRequest:
    """Without the Content-Type's parameters, if it cannot be read with them."""
    path = environ.get("PATH_INFO", "")  # Django decodes it in place.
    try:
        request = WSGIRequest(environ)
        if not request.encoding or codecs.lookup(request.encoding).name.startswith(CHARSETS):
            return request
    except (BadRequest, TooManyFieldsSent, LookupError, ValueError):
        pass
    environ.update(PATH_INFO=path, CONTENT_TYPE=environ.get("CONTENT_TYPE", "").partition(";")[0])
    return WSGIRequest(environ)
