"""Work that must follow a commit: written as a row in that commit, and done by a worker at least once."""

from .messages import Message, enqueue, enqueue_mail, handler

__all__ = ["Message", "enqueue", "enqueue_mail", "handler"]
