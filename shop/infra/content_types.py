"""Django trusts a request's Content-Type before any middleware sees it, and decodes even the query by its charset."""

import codecs
from typing import Any

from django.core.exceptions import BadRequest
from django.core.handlers.wsgi import WSGIRequest

# Python also takes names such as `hex` and `unicode_escape`, which fail, or make text that nothing can store.
CHARSETS = ("utf-8", "ascii", "iso8859-", "cp125")


class TolerantRequest(WSGIRequest):
    """Ignores the parameters that it cannot use."""

    def __init__(self, environ: dict[str, Any]) -> None:
        try:
            super().__init__(environ)
        except BadRequest:
            environ["CONTENT_TYPE"] = environ["CONTENT_TYPE"].partition(";")[0]
            super().__init__(environ)
        if self.encoding and not codecs.lookup(self.encoding).name.startswith(CHARSETS):
            self.encoding = None
