"""A Celery worker's `/metrics`: the sum of its processes, on WORKER_METRICS_ADDRESS."""

import logging
import os
import threading
import time
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from celery import bootsteps, signals
from django.conf import settings
from prometheus_client import Counter, Histogram
from prometheus_client.multiprocess import mark_process_dead

from . import scraping

log = logging.getLogger(__name__)

BUCKETS = (0.01, 0.05, 0.25, 1, 5, 15, 60, 300)

TASKS = Counter("doorbuster_celery_tasks", "Tasks that have ended.", ["task", "outcome"])
SECONDS = Histogram("doorbuster_celery_task_seconds", "Time that they took.", ["task"], buckets=BUCKETS)


class ServeMetrics(bootsteps.StartStopStep):  # type: ignore[misc]
    def include_if(self, worker: Any) -> bool:
        return bool(settings.WORKER_METRICS_ADDRESS)

    def create(self, worker: Any) -> None:
        """Before the pool forks."""
        signals.task_prerun.connect(_note_start)
        signals.task_postrun.connect(_count)
        signals.worker_process_shutdown.connect(_drop_gauges)

    def start(self, worker: Any) -> None:
        assert settings.WORKER_METRICS_ADDRESS
        try:
            server = _Server(settings.WORKER_METRICS_ADDRESS, _Scrape)
        except OSError as error:  # Mail and refunds matter more than their figures.
            log.error("worker_metrics_not_served", extra={"error": error})
            return
        os.register_at_fork(after_in_child=server.socket.close)  # Or an orphan would keep the port.
        threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.warning("scrape_failed", exc_info=True)


class _Scrape(BaseHTTPRequestHandler):
    timeout = 5

    def do_GET(self) -> None:
        if self.path.partition("?")[0] != scraping.PATH:
            return self.send_error(404)
        status, headers, body = scraping.scrape(
            authorization=self.headers.get("Authorization", ""),
            is_forwarded="X-Forwarded-For" in self.headers,
            with_readings=False,
        )
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _note_start(task: Any, **kwargs: Any) -> None:
    task.request.began = time.perf_counter()


def _count(task: Any, state: str | None, **kwargs: Any) -> None:
    TASKS.labels(task.name, (state or "failure").lower()).inc()
    SECONDS.labels(task.name).observe(time.perf_counter() - task.request.began)


def _drop_gauges(pid: int, **kwargs: Any) -> None:
    mark_process_dead(pid)
