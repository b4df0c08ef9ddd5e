"""A scrubbed record as one line of JSON, or as plain text for a person."""

import json
import logging
from datetime import UTC, datetime

from shop.infra.request_id import request_id

from .scrubbing import extra_of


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


def _entry(record: logging.LogRecord) -> dict[str, object]:
    time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    first = {"time": time, "level": record.levelname, "logger": record.name, "message": record.getMessage()}
    last = {"pid": record.process, "request_id": request_id.get(), "exception": record.exc_text}
    extra = {name: value for name, value in extra_of(record).items() if name not in first}
    return {**first, **extra, **{name: value for name, value in last.items() if value}}


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
