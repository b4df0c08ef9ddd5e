"""Read settings from the environment or `.env`. A bad value stops the start, and says what is allowed."""

import math
import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from config import env_file, local_shop

ROOT = Path(__file__).resolve().parent.parent

os.environ.update(local_shop.complete(env_file.read(), dict(os.environ)))

IS_SERVER = local_shop.is_server()
COMMAND = sys.argv[1] if len(sys.argv) > 1 and not IS_SERVER else ""  # Under manage.py, the command's name.


def refuse(name: str, allowed: str, *, show_value: bool = True) -> NoReturn:
    # Not ImproperlyConfigured: Django swallows that for some commands, and buries it in a traceback for the rest.
    value = text(name, "")
    found = "is not set" if not value else f"is {value!r}" if show_value else "has a bad value"
    sys.exit(f"{name} {found}. It must be {allowed}.")


def text(name: str, default: str) -> str:
    return os.environ.get(name, "").strip() or default


def parsed[T](name: str, default: str, parse: Callable[[str], T], allowed: str, *, show_value: bool = True) -> T:
    try:
        return parse(text(name, default))
    except (ValueError, LookupError, OSError):
        refuse(name, allowed, show_value=show_value)


def choice(name: str, default: str, choices: Collection[str]) -> str:
    value = text(name, default)
    for each in choices:
        if each.lower() == value.lower():
            return each
    refuse(name, f"one of: {', '.join(choices)}")


def flag(name: str, default: bool) -> bool:
    yes, no = ("on", "true", "yes", "1"), ("off", "false", "no", "0")
    return choice(name, "on" if default else "off", yes + no) in yes


def whole_number(name: str, default: int, *, least: int = 1, most: int = 10_000) -> int:
    allowed = f"a whole number from {least} to {most}"
    value = parsed(name, str(default), int, allowed)
    return value if least <= value <= most else refuse(name, allowed)


def seconds(name: str, default: float, *, least: float = 0.001) -> float:
    allowed = f"a number of seconds, {least:g} or more"
    value = parsed(name, str(default), float, allowed)
    return value if math.isfinite(value) and value >= least else refuse(name, allowed)


def url(name: str, default: str, schemes: Collection[str]) -> str:
    def check(value: str) -> str:
        parts = urlsplit(value)
        if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
            raise ValueError
        return value

    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    return parsed(name, default, check, f"a URL that starts with {starts} and names a host", show_value=False)


def secret(name: str, *, demo: str, shortest: int = 1) -> str:
    """In demo mode a secret may be left out. Anywhere else it must be given, and be one's own."""
    if DEMO_MODE:
        return text(name, demo)
    value = text(name, "")
    if len(value) < shortest or value.startswith("demo-"):
        length = f", at least {shortest} characters long" if shortest > 1 else ""
        refuse(name, f"a secret of your own{length}; the demo's works only with DEMO_MODE=on", show_value=False)
    return value


DEMO_MODE = flag("DEMO_MODE", False)

if DEMO_MODE and COMMAND == "runserver":
    os.environ.setdefault("DEBUG", "on")
