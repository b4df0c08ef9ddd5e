"""Logs, metrics and error reports. See docs/monitoring.md."""

import re

from config import env

# A bearer token for monitors. It opens /metrics and /health/; with none set, no token does.
MONITOR_TOKEN = env.text("MONITOR_TOKEN", "")
if MONITOR_TOKEN and not re.fullmatch(r"[!-~]{16,}", MONITOR_TOKEN):
    env.refuse("MONITOR_TOKEN", "at least 16 ASCII characters with no space, or empty", show_value=False)

SENTRY_DSN = env.text("SENTRY_DSN", "") and env.url("SENTRY_DSN", "", ("http", "https"))

LOG_FORMAT = env.choice("LOG_FORMAT", "json", ("json", "plain"))

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.choice("LOG_LEVEL", "INFO", ("DEBUG", "INFO", "WARNING", "ERROR"))},
    "loggers": {
        "django": {"handlers": []},
        # In a sale most answers are a 409. NGINX's access log has them.
        "django.request": {"level": "ERROR"},
    },
}
