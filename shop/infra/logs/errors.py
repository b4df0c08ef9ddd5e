"""What may be said of an exception.

Its text often quotes the value that caused it, and no pattern can tell that a value is somebody's street.
So the text is shown only for the kinds of error that speak of servers and code.
"""

import os
import re
import traceback

from .scrubbing import scrub

WITHHELD = "[text withheld]"

# By name, so that none of them is imported here. A class of your own opts in with `safe_to_log = True`.
_SAFE = {
    *(f"builtins.{name}" for name in ("ArithmeticError", "AttributeError", "ImportError", "IndexError", "NameError")),
    *(f"builtins.{name}" for name in ("OSError", "RecursionError", "SyntaxError", "SystemExit", "TypeError")),
    *(f"billiard.exceptions.{name}" for name in ("SoftTimeLimitExceeded", "TimeLimitExceeded", "WorkerLostError")),
    *(f"redis.exceptions.{name}" for name in ("ConnectionError", "OutOfMemoryError", "ReadOnlyError", "TimeoutError")),
    *(
        f"{module}.{name}"
        for module in ("django.db.utils", "psycopg")
        for name in ("InterfaceError", "OperationalError")
    ),
    *(f"django.template.exceptions.{name}" for name in ("TemplateDoesNotExist", "TemplateSyntaxError")),
    "botocore.exceptions.BotoCoreError",
    "botocore.exceptions.ClientError",
    "django.core.exceptions.DisallowedHost",
    "django.core.exceptions.ImproperlyConfigured",
    "django.core.exceptions.ObjectDoesNotExist",
    "kombu.exceptions.OperationalError",
}
# Where libraries keep the short names of what went wrong.
_CODES = ("code", "sqlstate", "smtp_code", "http_status", "param")
_LONGEST_CHAIN = 5


def text_of(error: BaseException) -> str:
    """Its first line, where that is safe. PostgreSQL quotes rows and statements in the later ones."""
    kinds = {f"{kind.__module__}.{kind.__qualname__}" for kind in type(error).__mro__}
    if getattr(error, "safe_to_log", False) or kinds & _SAFE or _is_debugging():
        return scrub(str(error).partition("\n")[0])
    codes = {name: getattr(error, name, None) for name in _CODES}
    codes["constraint"] = getattr(getattr(error, "diag", None), "constraint_name", None)
    known = [f"{name}={code}" for name, code in codes.items() if code and re.fullmatch(r"[\w\[\]]{1,80}", str(code))]
    return " ".join([WITHHELD, *known])


def summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {text_of(error)}"


def trace(error: BaseException) -> str:
    """As Python prints it, with the cause first."""
    parts: list[str] = []
    link: BaseException | None = error
    while link and len(parts) < _LONGEST_CHAIN:
        frames = "".join(traceback.format_tb(link.__traceback__))
        parts.append(f"Traceback (most recent call last):\n{frames}{summary(link)}")
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\n\nWhich led to:\n\n".join(reversed(parts))


def _is_debugging() -> bool:
    return os.environ.get("DEBUG", "").strip().lower() in {"on", "true", "yes", "1"}
