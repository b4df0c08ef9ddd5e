"""Lua scripts, kept in files beside their callers."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from redis.exceptions import NoScriptError

from .clients import Client


class Script:
    """Unlike redis-py's own, it can be declared at import time, before there is a client."""

    def __init__(self, *paths: Path) -> None:
        """Several files are joined, so that scripts can share functions."""
        self.source = "\n".join(path.read_text() for path in paths)
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    def __call__(self, client: Client, keys: Sequence[str], args: Sequence[str | bytes | float] = ()) -> Any:
        try:
            return client.evalsha(self.sha, len(keys), *keys, *args)
        except NoScriptError:
            return client.eval(self.source, len(keys), *keys, *args)
