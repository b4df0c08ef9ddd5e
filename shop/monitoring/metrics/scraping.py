"""The answer to `GET /metrics`, on web and live nodes."""

import os

from prometheus_client import REGISTRY, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

import shop.infra.locks.metrics  # noqa: F401  (So that a count starts at 0, before any code has taken a lock.)
from shop.infra.views import is_monitor

from .readings import Readings

PATH = "/metrics"
MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def scrape(*, authorization: str, is_forwarded: bool, with_readings: bool) -> tuple[int, dict[str, str], bytes]:
    """The status, the headers and the body."""
    headers = {"Content-Type": MEDIA_TYPE, "Cache-Control": "no-store"}
    if is_forwarded:  # Whatever proxy stands before the shop, and whatever it lets through.
        return 404, headers, b"Ask each node on its own port.\n"
    if not is_monitor(authorization):
        return 401, headers | {"WWW-Authenticate": "Bearer"}, b"Set MONITOR_TOKEN, and send it as a bearer token.\n"
    readings = generate_latest(Readings()) if with_readings else b""
    node = MultiProcessCollector(None) if "PROMETHEUS_MULTIPROC_DIR" in os.environ else REGISTRY  # Else one process.
    return 200, headers, generate_latest(node) + readings
