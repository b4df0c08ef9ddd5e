"""Gunicorn for a live node: `gunicorn --config=python:config.gunicorn_live`."""

import os
from typing import Any

from config import env
from config.gunicorn import (  # noqa: F401
    child_exit,
    control_socket_disable,
    graceful_timeout,
    logger_class,
    on_reload,
    preload_app,
    when_ready,
    worker_tmp_dir,
)

wsgi_app = "config.asgi"
workers = env.whole_number("LIVE_CONCURRENCY", 1, most=256)
worker_class = "shop.infra.fanout.worker.LiveWorker"
backlog = 4096  # When the other node goes, its sockets all come here.


def post_fork(arbiter: Any, worker: Any) -> None:
    os.nice(2)  # On a machine that is full, joining and ordering come before the news.
