"""Send Sentry what is logged as an error, and no more than the log says. Imported only when there is a DSN."""

import logging
import math
import time
from typing import Any

import sentry_sdk
from sentry_sdk.integrations.atexit import AtexitIntegration
from sentry_sdk.integrations.logging import LoggingIntegration
from sentry_sdk.types import Event, Hint
from sentry_sdk.utils import exc_info_from_error, walk_exception_chain

from . import errors
from .entries import error_of, fields_of
from .request_id import request_id
from .scrubbing import scrub

# An outage fails every request in the same way. The log has each of them.
REPEAT_AFTER = 10

_KEPT = ("event_id", "timestamp", "level", "logger", "platform", "sdk", "release", "environment", "server_name")
_KEPT_OF_FRAME = (
    *("filename", "abs_path", "module", "function", "lineno", "in_app"),
    *("pre_context", "context_line", "post_context"),
)

_last_sent: dict[object, float] = {}


def start(dsn: str) -> None:
    sentry_sdk.init(
        dsn,
        # Those for Django, Celery and Redis would wrap every call, and collect bodies, headers and queries.
        default_integrations=False,
        auto_enabling_integrations=False,
        integrations=[
            _Errors(level=None, event_level=logging.ERROR, breadcrumb_level=None),
            AtexitIntegration(callback=lambda pending, timeout: None),
        ],
        data_collection={"stack_frame_variables": False},
        attach_stacktrace=False,
        auto_session_tracking=False,
        send_client_reports=False,
        spotlight=False,
        in_app_include=["shop", "config"],
        before_send=_rebuild,
    )


class _Errors(LoggingIntegration):
    def _handle_event_record(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR and _is_news(record):  # Asked first: building an event takes milliseconds.
            super()._handle_event_record(record)


def _is_news(record: logging.LogRecord) -> bool:
    error, place = error_of(record), None
    frames = error.__traceback__ if error else None
    while frames:
        place, frames = (frames.tb_frame.f_code, frames.tb_lineno), frames.tb_next
    kind, now = (record.pathname, record.lineno, type(error), place), time.monotonic()
    if now - _last_sent.get(kind, -math.inf) < REPEAT_AFTER:
        return False
    _last_sent[kind] = now
    return True


def _rebuild(event: Event, hint: Hint) -> Event:
    """From a list of what is wanted, so that whatever a later SDK collects stays here."""
    given: dict[str, Any] = dict(event)
    safe: Any = {name: given[name] for name in _KEPT if name in given}
    if current := request_id.get():
        safe["tags"] = {"request_id": current}
    if record := hint.get("log_record"):
        safe["extra"] = fields_of(record)
        safe["logentry"] = {"formatted": safe["extra"].pop("message")}
    elif "message" in given:
        safe["message"] = scrub(given["message"])
    if "exception" in given:
        chain = [error for _, error, _ in walk_exception_chain(exc_info_from_error(hint["exc_info"]))]
        texts = {type(error).__qualname__: errors.text_of(error) for error in reversed(chain) if error}
        safe["exception"] = {"values": [_exception(each, texts) for each in given["exception"]["values"]]}
    return safe  # type: ignore[no-any-return]


def _exception(given: dict[str, Any], texts: dict[str, str]) -> dict[str, Any]:
    frames = given.get("stacktrace", {}).get("frames", [])
    return {
        "type": given["type"],
        "module": given.get("module"),
        "value": texts.get(given["type"], errors.WITHHELD),
        "stacktrace": {"frames": [{name: each[name] for name in _KEPT_OF_FRAME if name in each} for each in frames]},
    }
