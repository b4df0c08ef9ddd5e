"""Send Sentry what is logged as an error, and no more than the log says. Imported only when there is a DSN."""

import logging
import math
import time
from typing import Any

import sentry_sdk
from sentry_sdk.integrations.atexit import AtexitIntegration
from sentry_sdk.integrations.logging import LoggingIntegration

from shop.infra.request_id import request_id

from .scrubbing import Scrub, extra_of, scrub

# An outage fails every request in the same way. The log has each of them.
REPEAT_AFTER = 10

# A list of what is wanted, so that whatever a later SDK collects stays here.
_KEPT = ("event_id", "timestamp", "level", "logger", "platform", "sdk", "release", "environment", "server_name")

_last_sent: dict[object, float] = {}


def start(dsn: str) -> None:
    sentry_sdk.init(
        dsn,
        # Those for Django, Celery and Redis would wrap every call, and collect bodies, headers and queries.
        default_integrations=False,
        auto_enabling_integrations=False,
        integrations=[
            LoggingIntegration(level=None, event_level=logging.ERROR, breadcrumb_level=None),
            AtexitIntegration(callback=lambda pending, timeout: None),
        ],
        data_collection={"stack_frame_variables": False},
        attach_stacktrace=False,
        auto_session_tracking=False,
        send_client_reports=False,
        spotlight=False,
        in_app_include=["shop", "config"],
        before_send=_before_send,
    )


def _before_send(event: Any, hint: dict[str, Any]) -> Any:
    safe = {name: event[name] for name in (*_KEPT, "exception") if name in event}
    errors = safe.get("exception", {}).get("values", [])
    if record := hint.get("log_record"):
        if _is_repeat(record, errors):
            return None
        record = Scrub().filter(record)
        safe |= {"logentry": {"formatted": record.msg}, "extra": extra_of(record)}
    elif "message" in event:
        safe["message"] = scrub(event["message"])
    for error in errors:
        error["value"] = scrub(str(error.get("value", "")))
    if current := request_id.get():
        safe["tags"] = {"request_id": current}
    return safe


def _is_repeat(record: logging.LogRecord, errors: list[dict[str, Any]]) -> bool:
    raised_at = [
        (error["type"], frame.get("abs_path"), frame.get("lineno"))
        for error in errors
        for frame in error.get("stacktrace", {}).get("frames", [])[-1:]
    ]
    kind, now = (record.pathname, record.lineno, *raised_at), time.monotonic()
    if now - _last_sent.get(kind, -math.inf) < REPEAT_AFTER:
        return True
    _last_sent[kind] = now
    return False
