"""Turn a log record into fields that are safe to keep."""

import logging
import math
import re
from collections.abc import Mapping
from functools import lru_cache
from uuid import UUID

from . import errors
from .scrubbing import scrub

RESERVED = {"time", "level", "logger", "message", "request_id", "pid", "exception"}
SHORTEST_QUOTE = 4  # A shorter text would be found inside other words.


class Safe(str):
    """Text that no user chose, such as a view's name. It is logged as it is, which is also quicker."""


def fields_of(record: logging.LogRecord) -> dict[str, object]:
    """`log.info("order_placed order=%s", id)` gives the message "order_placed" and the field `order`."""
    if isinstance(record.msg, str) and isinstance(record.args, tuple):
        event, names = _parse(record.msg)
        if event and len(names) == len(record.args):
            return {"message": event, **dict(zip(names, map(_value, record.args), strict=True))}
    return {"message": scrub(_sentence(record))}


def error_of(record: logging.LogRecord) -> BaseException | None:
    return record.exc_info[1] if record.exc_info else None


@lru_cache(maxsize=512)
def _parse(template: str) -> tuple[str, list[str]]:
    """Fields come from the template alone, so a value cannot add one."""
    if not re.fullmatch(r"[a-z]+(?:_[a-z]+)+(?: \w+=%[srd])*|[a-z]+(?: \w+=%[srd])+", template):
        return "", []
    names = re.findall(r"(\w+)=", template)
    return "" if RESERVED.intersection(names) else template.partition(" ")[0], names


def _value(value: object) -> object:
    if value is None or isinstance(value, int | Safe) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, UUID):
        return str(value)
    return errors.summary(value) if isinstance(value, BaseException) else scrub(str(value))


def _sentence(record: logging.LogRecord) -> str:
    """A library's message, without the text of any exception that it quotes."""
    try:
        text = record.getMessage()
    except Exception:  # Left to itself, logging would print the arguments.
        text = f"{record.msg} [its arguments do not fit]"
    arguments = record.args.values() if isinstance(record.args, Mapping) else record.args or ()
    quoted = [each for each in (record.msg, error_of(record), *arguments) if isinstance(each, BaseException)]
    for error in {id(each): each for each in quoted}.values():
        form = repr(error) if repr(error) in text else str(error)
        if len(form) >= SHORTEST_QUOTE:
            text = text.replace(form, errors.summary(error))
    return text
