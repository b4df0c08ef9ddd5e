"""Figures of the whole shop, read from its servers at each scrape. A server that hangs costs only its own."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from prometheus_client.core import GaugeMetricFamily, Metric

from shop.infra.redis.deadlines import time_limit

log = logging.getLogger(__name__)

PATIENCE = 2

_latest: dict[str, Future[list[Metric]]] = {}
_mutex = threading.Lock()


def gauge(name: str, meaning: str, values: float | dict[str, float], *, by: str = "") -> Metric:
    family = GaugeMetricFamily(f"doorbuster_{name}", meaning, labels=[by] if by else [])
    for label, value in values.items() if isinstance(values, dict) else [("", values)]:
        family.add_metric([label] if by else [], value)
    return family


class Readings:
    """A collector for `METRIC_READINGS`. What cannot be read in time is left out, never shown as 0."""

    def collect(self) -> Iterator[Metric]:
        readings = {name: _begin(name, path) for name, path in settings.METRIC_READINGS.items()}
        done = wait(readings.values(), timeout=PATIENCE).done
        good = {name: each.result() for name, each in readings.items() if each in done and not each.exception()}
        for metrics in good.values():
            yield from metrics
        succeeded: dict[str, float] = {name: name in good for name in readings}
        yield gauge("reading_ok", "Whether this node could take the reading in time.", succeeded, by="reading")


def _begin(name: str, path: str) -> Future[list[Metric]]:
    with _mutex:
        if name not in _latest or _latest[name].done():  # Else join it, or threads would pile up behind a hung server.
            reading: Future[list[Metric]] = Future()
            threading.Thread(target=_read, args=(name, path, reading), name=f"reading-{name}", daemon=True).start()
            _latest[name] = reading
        return _latest[name]


def _read(name: str, path: str, reading: Future[list[Metric]]) -> None:
    try:
        try:
            with time_limit(PATIENCE):
                metrics = list(import_string(path)())
        finally:
            connections.close_all()
    except Exception as error:
        log.warning("reading_failed", extra={"reading": name, "error": error})
        reading.set_exception(error)
    else:
        reading.set_result(metrics)
