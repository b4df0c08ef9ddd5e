"""A form that is sent twice is saved once. A browser keeps only its last answer, so that one repeats the first."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac

from shop.infra.locks import Lock, LockError
from shop.infra.refusals import Busy

FIELD = "page_key"  # New each time that a form is shown: see admin/change_form.html.
BUTTONS = {"_save", "_continue", "_addanother"}
WAIT_SECONDS, KEEP_SECONDS = 25, 60 * 60  # NGINX waits for 35.
SENT_TWICE = "This form was sent twice, and counted once."
SHOWN_ONCE = (
    "This form was sent twice, and saved once. If it made a key that you did not see, revoke that and add another."
)


class Saved(NamedTuple):
    content: str
    location: str  # Empty after a page that must not be kept, such as the one with an API key.
    messages: list[tuple[int, str]]


def save_once(request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
    if not request.POST.get(FIELD):
        return view()
    name = "admin-form:" + _digest(request.user.pk, request.path, request.POST[FIELD])
    content = _digest(
        [field for field in sorted(request.POST.lists()) if field[0] not in BUTTONS],
        [(field, file.name, file.size) for field, files in request.FILES.lists() for file in files],
    )
    try:
        (lock := Lock(name, wait=WAIT_SECONDS)).acquire()
    except LockError as error:
        raise Busy from error
    try:
        # After Back, the same page may come with other values, and those count.
        if (first := caches["state"].get(name)) and first.content == content:
            return _repeat(request, first)
        response = view()
        if _was_saved(response):
            # A message that names a customer would outlive their erasure.
            told = [(level, SENT_TWICE if "@" in text else text) for level, text in _messages(request)]
            caches["state"].set(name, Saved(content, response.get("Location", ""), told), KEEP_SECONDS)
        return response
    finally:
        with suppress(LockError):
            lock.release()


def _was_saved(response: HttpResponse) -> bool:
    return response.status_code < 400 and "errors" not in (getattr(response, "context_data", None) or {})


def _repeat(request: HttpRequest, first: Saved) -> HttpResponse:
    unread = _messages(request)
    for level, text in first.messages if first.location else [(messages.WARNING, SHOWN_ONCE)]:
        if (level, text) not in unread:
            messages.add_message(request, level, text)
    return redirect(first.location or "../")


def _messages(request: HttpRequest) -> list[tuple[int, str]]:
    storage: Any = messages.get_messages(request)
    found = [(each.level, each.message) for each in storage]
    storage.used = False
    return found


def _digest(*parts: object) -> str:
    return salted_hmac(__name__, repr(parts), algorithm="sha256").hexdigest()  # A form may have a password.
