"""Gunicorn for a web node: `gunicorn --config=python:config.gunicorn`."""

import gc
from pathlib import Path
from typing import Any

from config import env
from config.cores import usable_cores
from shop.infra.database.connections import Connection
from shop.infra.metrics.sharing import child_exit as child_exit
from shop.infra.metrics.sharing import share_between_workers
from shop.infra.nodes.master import Master
from shop.infra.redis.warming import warm_pools

share_between_workers()  # Before the code is loaded, and its metrics with it.
logger_class = "shop.infra.logs.gunicorn.Logger"

wsgi_app = "config.wsgi"
workers = env.whole_number("WEB_CONCURRENCY", usable_cores(), most=256)

# With threads, a worker that waits on a lock or a payment gateway still serves others.
worker_class = "shop.infra.nodes.worker.WebWorker"
threads = env.whole_number("WEB_THREADS", 4, most=256)

# Load the code once and fork: workers start at once and share its memory. `Master` sees to reloading it.
preload_app = True

keepalive = 75  # Longer than NGINX's `keepalive_timeout`.
graceful_timeout = 30
control_socket_disable = True  # Its default path is shared between nodes on one machine.
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None  # A slow disk must not look like a hung worker.


def on_starting(arbiter: Any) -> None:
    Master.take_over(arbiter)


def when_ready(arbiter: Any) -> None:
    Connection.longest_wait = graceful_timeout
    gc.freeze()  # Or the collector would touch, and so copy, the memory that the workers share.


def post_worker_init(worker: Any) -> None:
    """Runs before the worker accepts a request, and so before it can answer the readiness probe."""
    warm_pools(connections=threads + 1)  # One more, for the locks' watchdog.
