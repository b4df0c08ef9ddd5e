"""A record as one line of JSON, or as plain text for a person."""

import json
import logging
import time
from functools import lru_cache

from . import errors
from .entries import error_of, fields_of
from .request_id import request_id


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record))  # In ASCII, so that nothing in it can pass for the end of a line.


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        trace = str(entry.pop("exception", "")).split("\n")
        words = [str(entry.pop(name)) for name in ("time", "level", "logger", "message")]
        line = " ".join([*words, *(f"{name}={value!r}" for name, value in entry.items())])
        return "\n    ".join(_printable(each) for each in [line, *trace] if each)


FORMATS = {"json": Json, "plain": Plain}


def _entry(record: logging.LogRecord) -> dict[str, object]:
    entry: dict[str, object] = {
        "time": f"{_second(int(record.created))}.{int(record.msecs):03}Z",
        "level": record.levelname,
        "logger": record.name,
        **fields_of(record),
        "pid": record.process,
    }
    if current := request_id.get():
        entry["request_id"] = current
    if error := error_of(record):
        entry["exception"] = errors.trace(error)
    return entry


@lru_cache(maxsize=1)
def _second(timestamp: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(timestamp))


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
