"""Logs, metrics and error reports. See docs/monitoring.md."""

import re

from config import env

# A bearer token for monitors. It opens /metrics and /health/; with none set, no token does.
MONITOR_TOKEN = env.text("MONITOR_TOKEN", "")
if MONITOR_TOKEN and not re.fullmatch(r"[!-~]{16,}", MONITOR_TOKEN):
    env.refuse("MONITOR_TOKEN", "at least 16 ASCII characters with no space, or empty", show_value=False)


def _address(text: str) -> tuple[str, int] | None:
    if not text:
        return None
    host, port = text.split(":")
    if not host or not 0 < int(port) < 65536:
        raise ValueError
    return host, int(port)


# Where a Celery worker serves /metrics.
WORKER_METRICS_ADDRESS = env.parsed("WORKER_METRICS_ADDRESS", "", _address, "a host and port, as 127.0.0.1:8021")

SENTRY_DSN = env.text("SENTRY_DSN", "")
if SENTRY_DSN and not re.fullmatch(r"https?://[\w:]+@[\w.-]+(:\d{1,5})?(/[\w.-]+)*/\d+", SENTRY_DSN):
    env.refuse("SENTRY_DSN", "a DSN such as https://KEY@sentry.example.com/1, or empty", show_value=False)

# Figures of the whole shop, which a web node reads when it is scraped. Each may fail by itself.
METRIC_READINGS = {
    "database": "shop.monitoring.metrics.servers.database",
    "state": "shop.monitoring.metrics.servers.state",
    "broker": "shop.monitoring.metrics.servers.broker",
    "backups": "shop.backups.metrics.backups",
    "waiting_rooms": "shop.waiting.metrics.waiting_rooms",  # shop-only
}

LOG_FORMAT = env.choice("LOG_FORMAT", "json", ("json", "plain"))
_level = env.choice("LOG_LEVEL", "INFO", ("DEBUG", "INFO", "WARNING", "ERROR"))
_level_of_libraries = "INFO" if _level == "DEBUG" else _level  # At DEBUG they log the bodies of their calls.

LOGGING_CONFIG = "shop.monitoring.logs.setup.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": {"()": f"shop.monitoring.logs.formats.{LOG_FORMAT.title()}"}},
    "filters": {
        "scrub": {"()": "shop.monitoring.logs.scrubbing.Scrub"},
        "has_traceback": {"()": "shop.monitoring.logs.setup.HasTraceback"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "filters": ["scrub"], "formatter": "chosen"}},
    "root": {"handlers": ["console"], "level": _level_of_libraries},
    "loggers": {
        "shop": {"level": _level},
        "django": {"handlers": [], "level": _level_of_libraries},
        "django.request": {"level": "ERROR", "filters": ["has_traceback"]},
    },
}
