"""Gunicorn's `logger_class`: its own lines in the same form as Django's."""

import os
from typing import Any

from gunicorn import glogging

from .formats import FORMATS, Json
from .setup import log_uncaught_errors


class Logger(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        log_uncaught_errors()
        for handler in self.error_log.handlers:  # The master has no settings yet.
            handler.setFormatter(FORMATS.get(os.environ.get("LOG_FORMAT", "").strip().lower(), Json)())
