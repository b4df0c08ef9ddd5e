"""Send any bytes to the WSGI application, as NGINX and Gunicorn would hand them on, and judge the answer."""

import json
import re
import traceback
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlencode

from django.conf import settings

from config.wsgi import application

from .snapshots import restore

FORM, MULTIPART, JSON = "application/x-www-form-urlencoded", "multipart/form-data; boundary=edge", "application/json"
CSRF_TOKEN = "t" * 32
ROOM_FOR_HEADERS = 4096 - 150  # NGINX's buffer, less the status line and Gunicorn's own headers. More is a 502.


@dataclass
class Request:
    method: str
    path: str
    visitor: str = "owner"
    query: str = ""
    fields: dict = field(default_factory=dict)  # A file is (name, content).
    content_type: str = FORM
    body: bytes | None = None  # In place of the fields.
    headers: dict = field(default_factory=dict)
    cookies: dict = field(default_factory=dict)

    def content(self):
        if self.body is not None or self.method == "GET":
            return self.body or b""
        if self.content_type.startswith(JSON):
            return json.dumps(self.fields).encode()
        if self.content_type.startswith(MULTIPART):
            return b"".join(_parts(self.fields)) + b"--edge--\r\n"
        return urlencode(self.fields, doseq=True).encode()


class Answer(NamedTuple):
    status: int
    headers: list
    text: str

    def header(self, name):
        return dict(self.headers).get(name, "")


def _parts(fields):
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            file_name, content = value if isinstance(value, tuple) else (None, str(value).encode())
            about = f'name="{name}"' + (f'; filename="{file_name}"' if file_name else "")
            yield f"--edge\r\nContent-Disposition: form-data; {about}\r\n\r\n".encode() + content + b"\r\n"


def _as_a_header(text):
    """Neither server lets a control character through."""
    return re.sub(r"[\x00-\x1f\x7f]", "", text).encode().decode("latin-1")


def send(scene, request):
    """The shop is put back as it was."""
    cookies, headers = {settings.CSRF_COOKIE_NAME: CSRF_TOKEN}, {"X-CSRFToken": CSRF_TOKEN, "Idempotency-Key": "k"}
    if token := scene.arrive(request.visitor):
        cookies[settings.SESSION_COOKIE_NAME] = token
        if request.path.startswith("/api/auth/"):
            headers["X-Session-Token"] = token
    headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in (cookies | request.cookies).items())
    headers |= {"Host": "localhost", "Sec-Fetch-Site": "same-origin"} | request.headers
    body, started = request.content(), []
    environ = {f"HTTP_{name.upper().replace('-', '_')}": _as_a_header(value) for name, value in headers.items()} | {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote_to_bytes(request.path).decode("latin-1"),
        "QUERY_STRING": request.query,
        "CONTENT_TYPE": request.content_type,
        "CONTENT_LENGTH": str(len(body)),
        "REMOTE_ADDR": "127.0.0.1",
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "wsgi.url_scheme": "http",
        "wsgi.input": BytesIO(body),
    }
    try:
        response = application(environ, lambda *start: started.extend(start))
        try:
            return Answer(int(started[0][:3]), started[1], b"".join(response).decode(errors="replace"))
        finally:
            response.close()
    finally:
        restore(scene.snapshot)


def fault_in(scene, request, caplog):
    """What a visitor would see as the shop's failure, or nothing."""
    caplog.clear()
    try:
        answer = send(scene, request)
    except Exception as error:
        return f"no answer: {_described(error)}"
    if answer.status >= 500:
        errors = [
            record.exc_info[1] if record.exc_info else getattr(record, "error", None) for record in caplog.records
        ]
        return f"{answer.status}: {_described(next(filter(None, errors), None))}"
    if sum(len(name) + len(value) + 4 for name, value in answer.headers) > ROOM_FOR_HEADERS:
        return f"502: headers too long, {[name for name, value in answer.headers if len(value) > 500]}"
    if any(re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value) for _, value in answer.headers):
        return "502: a control character in a header"
    return None


def _described(error):
    frames = traceback.extract_tb(getattr(error, "__traceback__", None))
    last = [frame for frame in frames if "/shop/" in frame.filename][-1:] + frames[-2:]
    return f"{error!r:.150} at " + ", ".join(
        f"{'/'.join(each.filename.split('/')[-2:])}:{each.lineno}" for each in last
    )
