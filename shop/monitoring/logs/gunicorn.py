"""Gunicorn's `logger_class`: its own lines in the same form as Django's."""

import os
from typing import Any

from gunicorn import glogging

from .formats import Json, Plain
from .scrubbing import Scrub
from .setup import log_uncaught_errors


class Logger(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        log_uncaught_errors()
        is_plain = os.environ.get("LOG_FORMAT", "").strip().lower() == "plain"  # The master has no settings yet.
        for handler in self.error_log.handlers:
            handler.addFilter(Scrub())
            handler.setFormatter(Plain() if is_plain else Json())
