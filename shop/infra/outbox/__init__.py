"""Work that must follow a commit: written as a row in that commit, and done by a worker at least once."""

from .messages import Message, background_handler, enqueue, enqueue_mail, enqueue_many, handler, send_mail

__all__ = ["Message", "background_handler", "enqueue", "enqueue_mail", "enqueue_many", "handler", "send_mail"]
