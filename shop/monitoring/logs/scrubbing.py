"""The filter that every log record passes. It masks what has the shape of a secret, an email or an IP address."""

import copy
import logging
import math
import os
import re
import traceback
from functools import cache
from urllib.parse import unquote
from uuid import UUID

LONGEST_TEXT = 2000
SHORTEST_SECRET = 8

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
# What libraries put in `extra`: a request with its URL, a task's arguments, and the message again in colour.
_UNWANTED = {"django": "request", "celery": "data", "uvicorn": "color_message"}

# PostgreSQL quotes rows and statements after its first line. In a repr, the line break is escaped.
_QUOTED_ROWS = re.compile(r"(?:\n[ |]*|\\n)(?:DETAIL|CONTEXT|QUERY|LINE \d+): .*", re.DOTALL)

_SECRET_NAME = r"(?:password|passwd|secret|token|signature|credential|sessionid|cookie|authorization|api.?key)"
_NOT_IN_EMAIL = r"""\s<>()\[\],;:"/=@"""

# In this order. Each starts at the edge of a word or at a fixed sign, so that no text makes it slow.
_MASKS = [
    (re.compile(pattern), mask)
    for pattern, mask in [
        (r"://[^\s/]*@", "://[login]@"),
        (r"(?i)/(key|confirm-email)/[^\s'\"]+", r"/\1/[secret]"),
        (r"\?[^\s'\"]+", "?[query]"),
        (r"(?i)\b(bearer|basic) [\w.~+/=-]{8,}", r"\1 [secret]"),
        (rf"""(?i)({_SECRET_NAME}\d?['"]?(?:=|: ) ?)(?:'[^']*'|"[^"]*"|[^\s,;&)]+)""", r"\1[secret]"),
        (rf"""(?:"[^"]{{1,64}}"|(?<![^{_NOT_IN_EMAIL}])[^{_NOT_IN_EMAIL}]+?)(?:@|%40)[\w.-]+""", "[email]"),
        (r"\b(?:[sr]k_(?:live|test)|whsec)_\w+", "[secret]"),
        (r"[A-Za-z0-9]{32,}", "[secret]"),
        (r"(?<![\d.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)", "[ip]"),
        (r"(?i)(?<![\w:])(?=[\da-f:]*(?:::|(?::[\da-f]+){7}))[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?!\w)", "[ip]"),
    ]
]


class Scrub(logging.Filter):
    """For a handler. It returns a copy, since other handlers share the record."""

    def filter(self, record: logging.LogRecord) -> logging.LogRecord:
        safe = copy.copy(record)
        safe.msg, safe.args, safe.exc_info, safe.exc_text = scrub(_message(record)), (), None, None
        vars(safe).pop(_UNWANTED.get(record.name.partition(".")[0], ""), None)
        vars(safe).update({name: _field(name, value) for name, value in extra_of(safe).items()})
        if record.exc_info and (error := record.exc_info[1]):
            parts = (part.rstrip("\n") for part in traceback.format_exception(error))
            safe.exc_text = "\n".join(part if part.startswith('  File "') else scrub(part) for part in parts)
        return safe


def extra_of(record: logging.LogRecord) -> dict[str, object]:
    return {name: value for name, value in vars(record).items() if name not in _STANDARD}


def scrub(text: str) -> str:
    text = _QUOTED_ROWS.sub("", text)
    for secret in _own_secrets():
        text = text.replace(secret, "[secret]")
    if len(text) > LONGEST_TEXT:
        text = text[:LONGEST_TEXT].rpartition(" ")[0] + " […]"  # Half an address would not be recognised.
    for pattern, mask in _MASKS:
        text = pattern.sub(mask, text)
    return text


def _message(record: logging.LogRecord) -> str:
    try:
        return record.getMessage()
    except Exception:
        return f"{_text(record.msg)} [its arguments do not fit]"


def _field(name: str, value: object) -> object:
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if re.search(rf"(?i){_SECRET_NAME}\d?$", str(name)):
        return "[secret]"
    return str(value) if isinstance(value, UUID) else scrub(_text(value))


def _text(value: object) -> str:
    try:
        return f"{type(value).__name__}: {value}" if isinstance(value, BaseException) else str(value)
    except Exception:  # An error in a filter would reach the code that logs.
        return f"[unprintable {type(value).__name__}]"


@cache
def _own_secrets() -> list[str]:
    """From the environment, since Gunicorn logs before there are any settings."""
    found = set()
    for name, value in os.environ.items():
        if re.search(r"(?:SECRET|PASSWORD|TOKEN|_KEY)$", name):
            found.add(value)
        for password in re.findall(r"(?:://[^\s/:@]*:|password=)([^\s/@&]+)", value):
            found |= {password, unquote(password)}
    return sorted((each for each in found if len(each) >= SHORTEST_SECRET), key=len, reverse=True)
