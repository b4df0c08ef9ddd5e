"""Send many mails over each connection to the mail server. Opening one takes several round trips, and often TLS."""

import contextlib
from collections import deque
from collections.abc import Iterator

from django.core.mail import EmailMessage, mailers
from django.core.mail.backends.base import BaseEmailBackend

_idle: deque[BaseEmailBackend] = deque()


@contextlib.contextmanager
def keeping_connections() -> Iterator[None]:
    try:
        yield
    finally:
        while _idle:
            _close(_idle.pop())


def send(mail: EmailMessage) -> None:
    try:
        used = _idle.pop()
    except IndexError:
        return _send_over(mailers.default, mail)
    try:
        _send_over(used, mail)
    except OSError as error:  # Every error of smtplib's is one.
        if isinstance(error.__context__ or error, TimeoutError):
            raise
        # Servers end a connection that has been idle, or has carried some number of mails, and say so in many ways.
        _send_over(mailers.default, mail)


def _send_over(mailer: BaseEmailBackend, mail: EmailMessage) -> None:
    try:
        mailer.open()
        mailer.send_messages([mail])
    except BaseException:
        _close(mailer)
        raise
    _idle.append(mailer)


def _close(mailer: BaseEmailBackend) -> None:
    with contextlib.suppress(OSError):
        mailer.close()
