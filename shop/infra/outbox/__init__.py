"""Work that must follow a commit: written as a row in that commit, and done by a worker at least once."""

from .mail import enqueue_mail
from .messages import Message, enqueue, handler

__all__ = ["Message", "enqueue", "enqueue_mail", "handler"]
