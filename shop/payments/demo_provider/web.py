"""The little of HTTP that the provider needs. It does without Django, to stay small and apart from the shop."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

from .fields import Invalid

LARGEST_BODY = 1_048_576  # A full basket's names fit, in any script.


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Request:
    def __init__(self, environ: WSGIEnvironment) -> None:
        self.method: str = "GET" if environ["REQUEST_METHOD"] == "HEAD" else environ["REQUEST_METHOD"]
        self.path: list[str] = environ["PATH_INFO"].split("/")[1:]
        self.query = dict(parse_qsl(environ["QUERY_STRING"]))
        self.authorization: str = environ.get("HTTP_AUTHORIZATION", "")
        self._body: bytes = environ["wsgi.input"].read(LARGEST_BODY + 1)
        if len(self._body) > LARGEST_BODY:
            raise Refusal(413, f"The body must be at most {LARGEST_BODY} bytes.")

    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self._body.decode(errors="replace")))

    def json(self) -> dict[str, Any]:
        try:
            if isinstance(given := json.loads(self._body), dict):
                return given
        except (ValueError, RecursionError):
            pass
        raise Invalid("The body must be a JSON object.")


@dataclass(frozen=True)
class Response:
    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)


def as_json(document: object, status: int = 200) -> Response:
    return Response(status, json.dumps(document), {"Content-Type": "application/json"})
