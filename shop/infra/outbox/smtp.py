"""Send many mails over each connection to the mail server. Opening one takes several round trips, and often TLS."""

import contextlib
import smtplib
from collections import deque
from collections.abc import Iterator

from django.core.mail import EmailMessage, mailers
from django.core.mail.backends.base import BaseEmailBackend

NO_SUCH_MAILBOX = {550, 551, 553}
SIGN_IN_FIRST = {530, 534, 535, 538}

_idle: deque[BaseEmailBackend] = deque()


class MailRefused(Exception):
    """The server will never take this mail, though it takes others."""


@contextlib.contextmanager
def keeping_connections() -> Iterator[None]:
    try:
        yield
    finally:
        while _idle:
            _close(_idle.pop())


def send(mail: EmailMessage) -> None:
    try:
        _send(mail)
    except smtplib.SMTPException as error:
        if (codes := _verdicts(error)) and min(codes) >= 500 and not codes & SIGN_IN_FIRST:
            raise MailRefused(str(error)) from error
        raise


def _verdicts(error: OSError) -> set[int]:
    """On the mail itself. A refusal of the shop's password or sender hits every mail, until someone mends it."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return {code for code, _ in error.recipients.values()}
    return {error.smtp_code} if isinstance(error, smtplib.SMTPDataError) else set()


def _send(mail: EmailMessage) -> None:
    try:
        used = _idle.pop()
    except IndexError:
        return _send_over(mailers.default, mail)
    try:
        _send_over(used, mail)
    except OSError as error:  # Every error of smtplib's is one.
        if isinstance(error.__context__ or error, TimeoutError) or _verdicts(error) & NO_SUCH_MAILBOX:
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
