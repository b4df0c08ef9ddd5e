"""A topic at one moment, and how it differs from an earlier one."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder


@dataclass(frozen=True)
class Snapshot:
    version: int
    content: dict[str, Any]
    trouble: bool = False  # It could be read, but a server that the site needs is away.
    is_rushed: bool = False  # The site is busy with it, however seldom it changes. Sockets can wait a little.

    @cached_property
    def text(self) -> str:
        return as_text({**self.content, "version": self.version})


class Reshaped(Exception):
    """A key or an item came or went, which changes cannot say."""


def changes(old: Any, new: Any) -> Any:
    """The values of `new` that differ, nested as they are there. A list's items go by their index."""
    if not (isinstance(old, dict | list | tuple) and isinstance(new, dict | list | tuple)):
        return new
    before, after = (each if isinstance(each, dict) else dict(enumerate(each)) for each in (old, new))
    if type(old) is not type(new) or before.keys() != after.keys():
        raise Reshaped
    return {key: changes(before[key], value) for key, value in after.items() if value != before[key]}


def as_text(message: dict[str, Any]) -> str:
    return json.dumps(message, cls=DjangoJSONEncoder, separators=(",", ":"))
