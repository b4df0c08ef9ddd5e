"""Carry the request id into the tasks that a request sends. The outbox has a column for it."""

from typing import Any

from celery import signals

from .request_id import accept, request_id
from .setup import log_uncaught_errors

HEADER = "shop_request_id"


def follow_requests() -> None:
    signals.before_task_publish.connect(_send)
    signals.task_prerun.connect(_begin)
    signals.task_postrun.connect(_end)
    signals.celeryd_init.connect(_start)
    signals.beat_init.connect(_start)


def _start(**kwargs: Any) -> None:
    log_uncaught_errors()


def _send(headers: dict[str, Any], **kwargs: Any) -> None:
    if current := request_id.get():
        headers[HEADER] = current


def _begin(task: Any, **kwargs: Any) -> None:
    """A task that no request sent, such as a pulse, gets an id of its own."""
    if not task.request.is_eager:
        request_id.set(accept(task.request.get(HEADER)))


def _end(task: Any, **kwargs: Any) -> None:
    if not task.request.is_eager:
        request_id.set("")
