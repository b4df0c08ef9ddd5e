"""Each kind of request waits in a lane of its own, so that no kind holds up another. See docs/operating.md.

NGINX names the lane, and sheds whatever is over its length. It has no queue, so the waiting is done here.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from prometheus_client import Counter

from .error_pages import shed
from .views import View, is_api

SHED = Counter("doorbuster_requests_shed", "Requests that a worker refused, since their lane was full or slow.")
WAITED = Counter("doorbuster_lane_wait_seconds", "Time spent waiting. Its rate is how many wait.", ["lane"])

# How many times `OVERLOAD_WAIT` a request may wait in a lane that moves. Refused, it would only come back, and last.
ROUNDS = 4

_step_aside: ContextVar[Callable[[], None]] = ContextVar("step_aside", default=lambda: None)


class Lane:
    """A semaphore that serves in order of arrival. Python's lets a newcomer go first."""

    def __init__(self, name: str, width: int, length: int) -> None:
        self._length, self._aside, self._served = length, 0, 0
        self._free, self._mutex, self._waited = width, threading.Lock(), WAITED.labels(name)
        self._waiting: deque[threading.Lock] = deque()

    def enter(self, timeout: float, *, is_patient: bool = False) -> bool:
        """One that `is_patient` waits up to `ROUNDS` times as long, while the lane serves someone in each."""
        with self._mutex:
            is_full = len(self._waiting) + self._aside >= self._length
            if self._free and not (is_full and self._aside):
                self._free -= 1
                return True
            if is_full:  # Several NGINXs, or none, may be sending to this worker.
                return False
            (place := threading.Lock()).acquire()
            self._waiting.append(place)
        began = time.monotonic()
        for _ in range(ROUNDS if is_patient else 1):
            served_before = self._served
            if (has_come := place.acquire(timeout=timeout)) or self._served == served_before:
                break
        self._waited.inc(time.monotonic() - began)
        if has_come:
            return True
        with self._mutex:
            if not place.locked():  # It came just as the time ran out.
                return True
            self._waiting.remove(place)
            return False

    def leave(self, *, has_failed: bool = False) -> None:
        with self._mutex:
            self._served += not has_failed  # Or a crowd would wait its turn for an outage's 503.
            if self._waiting:
                self._waiting.popleft().release()
            else:
                self._free += 1

    def count_aside(self, change: int) -> None:
        with self._mutex:
            self._aside += change


def step_aside() -> None:
    """Let the next request run, since this one is about to wait for another service. It still counts in the length."""
    _step_aside.get()()


def _is_patient(request: HttpRequest, lane: str) -> bool:
    if lane in {"cache", "staff"}:  # NGINX would stop waiting first.
        return False
    return not (lane in {"order", "password"} and is_api(request))  # A program in a flood wants its answer soon.


def wait_in_lane(get_response: View) -> View:
    lanes = {name: Lane(name, *size) for name, size in settings.LANES.items()}

    def middleware(request: HttpRequest) -> HttpResponse:
        lane = lanes.get(name := request.META.get("HTTP_X_LANE", ""), lanes["page"])
        if not lane.enter(settings.OVERLOAD_WAIT, is_patient=_is_patient(request, name)):
            SHED.inc()
            return shed(request)
        is_aside, status = False, 500

        def make_way() -> None:
            nonlocal is_aside
            if not is_aside:
                is_aside = True
                lane.count_aside(1)
                lane.leave()

        token = _step_aside.set(make_way)
        try:
            status = (response := get_response(request)).status_code
            return response
        finally:
            _step_aside.reset(token)
            if is_aside:
                lane.count_aside(-1)
            else:
                lane.leave(has_failed=status >= 500)

    return middleware
