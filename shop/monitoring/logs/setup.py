"""Django's `LOGGING_CONFIG`, and what a server adds to it."""

import logging.config
import sys
import threading
from typing import Any

from django.conf import settings

log = logging.getLogger("shop.monitoring.logs")


def configure(config: dict[str, Any]) -> None:
    logging.config.dictConfig(config)
    logging.captureWarnings(True)
    if settings.SENTRY_DSN:
        from . import sentry

        sentry.start(settings.SENTRY_DSN)


class HasTraceback(logging.Filter):
    """Without one, Django's line on a failed request says less than the middleware's."""

    def filter(self, record: logging.LogRecord) -> bool:
        return bool(record.exc_info)


def log_uncaught_errors(**kwargs: Any) -> None:
    """Python would print them as they are. A command keeps that, since a person reads it."""
    sys.excepthook = lambda kind, error, frames: log.critical("uncaught_error", exc_info=error)
    threading.excepthook = _log_error_in_thread


def _log_error_in_thread(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not SystemExit:
        log.error("uncaught_error", exc_info=failure.exc_value)
