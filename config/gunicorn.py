"""Gunicorn for a web node: `gunicorn --config=python:config.gunicorn`."""

import contextlib
import gc
import os
import threading
from concurrent.futures import wait
from pathlib import Path
from typing import Any

from django.conf import settings

from config import env
from config.cores import core_for_a_worker, usable_cores
from shop.infra.database.connections import Connection
from shop.infra.draining import Worker, drain_before_stopping
from shop.infra.redis.warming import warm_pools
from shop.infra.redis.watching import watch_primaries
from shop.monitoring.metrics.sharing import child_exit as child_exit
from shop.monitoring.metrics.sharing import share_between_workers

share_between_workers()  # Before the code is loaded, and its metrics with it.
logger_class = "shop.monitoring.logs.gunicorn.Logger"

wsgi_app = "config.wsgi"
workers = env.whole_number("WEB_CONCURRENCY", usable_cores(), most=256)

# Most threads just wait in a lane. There may be more than all of `LANES` can fill, but a node starts with one lane's.
worker_class = "shop.infra.draining.Worker"
threads = 950
worker_connections = threads + 300  # Gunicorn keeps only the difference alive between requests.

preload_app = True  # Workers start at once, and share the code's memory.

keepalive = 75  # Longer than NGINX's `keepalive_timeout`.
graceful_timeout = 30
control_socket_disable = True  # Its default path is shared between nodes on one machine.
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None  # A slow disk must not look like a hung worker.


def on_starting(arbiter: Any) -> None:
    from shop.preparing.starting import run_start_steps_before_forking

    run_start_steps_before_forking()


def when_ready(arbiter: Any) -> None:
    can_stop_listening = arbiter.cfg.worker_class_str == worker_class  # Any other worker would take it for a crash.
    drain_before_stopping(settings.DRAIN_SECONDS, listeners=arbiter.LISTENERS if can_stop_listening else [])
    Connection.longest_wait = graceful_timeout
    gc.freeze()  # Or the collector would touch, and so copy, the memory that the workers share.
    gc.set_threshold(700)  # Memory that is used again soon is still in the CPU's cache.


def on_reload(arbiter: Any) -> None:
    arbiter.log.warning("SIGHUP loads no new code. Restart the nodes one at a time: see docs/operating.md.")


def pre_fork(arbiter: Any, worker: Any) -> None:
    worker.core = core_for_a_worker(arbiter.num_workers, [other.core for other in reversed(arbiter.WORKERS.values())])


def post_fork(arbiter: Any, worker: Any) -> None:
    """A worker's threads take turns at running Python, and are faster if they share one core's cache."""
    if worker.core is not None:
        with contextlib.suppress(OSError):  # A sandbox may forbid it.
            os.sched_setaffinity(0, {worker.core})


def _start_threads(worker: Worker) -> None:
    """Gunicorn makes one when it is needed, and reads no request until that one has run: seconds, in a flood."""
    longest_lane = max(length for _width, length in settings.LANES.values())
    count = min(worker.cfg.threads, longest_lane // worker.cfg.workers + settings.WEB_THREADS)
    all_exist = threading.Barrier(count, timeout=10)
    wait([worker.tpool.submit(all_exist.wait) for _ in range(count)])


def post_worker_init(worker: Any) -> None:
    """Runs before the worker accepts a request, and so before it can answer the readiness probe."""
    from shop.monitoring.metrics.pools import watch_pools
    from shop.waiting import clock  # shop-only

    clock.start()  # shop-only
    if isinstance(worker, Worker):
        _start_threads(worker)
    watch_pools()
    watch_primaries()
    warm_pools(connections=settings.WEB_THREADS + 1)  # One more, for the locks' watchdog.
