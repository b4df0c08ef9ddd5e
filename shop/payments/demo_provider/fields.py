"""Read one value from a form, a query, a JSON object or the environment, or say what is wrong with it."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

DAY = 86_400

type Given = Mapping[str, Any]


class Invalid(Exception):
    pass


def text(given: Given, name: str, pattern: str = r"[^\ud800-\udfff]+", allowed: str = "some text") -> str:
    value = given.get(name)
    if isinstance(value, str) and re.fullmatch(pattern, value):
        return value
    raise Invalid(f"{name} must be {allowed}.")


def choice(given: Given, name: str, choices: Collection[str]) -> str:
    return text(given, name, "|".join(choices), f"one of: {', '.join(choices)}")


def url(given: Given, name: str) -> str:
    return text(given, name, r"https?://[!-~]+", "a URL that starts with http:// or https://")


def number(given: Given, name: str, *, most: int = 10**15) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(str(given.get(name)))) <= most:
            return value
    raise Invalid(f"{name} must be a number from 0 to {most}.")


def whole_number(given: Given, name: str) -> int:
    if not (value := number(given, name)).is_integer():
        raise Invalid(f"{name} must be a whole number.")
    return int(value)


def lines(given: Given, name: str) -> list[Any]:
    value = given.get(name, [])
    if isinstance(value, list) and all(_is_line(line) for line in value):
        return value
    raise Invalid(f"{name} must be a list of [name, amount, included].")


def _is_line(line: object) -> bool:
    return isinstance(line, list) and list(map(type, line)) == [str, int, bool]
